/**
 * This module keeps the actions that the server has yet to store in local storage, so that they
 * outlast a page.
 *
 * There is one entry for each player and race. The session that is sending it holds it by a lease,
 * so that other tabs leave it alone for as long as that session lives, and no longer.
 */

/**
 * @typedef {object} Unsent
 * @property {import("./prediction.js").SavedPrediction} prediction
 * @property {boolean} resigning
 */

/**
 * @typedef {object} Entry
 * @property {string} player
 * @property {string} code
 * @property {string} game
 * @property {Unsent} unsent
 * @property {number} savedAt
 * @property {string} holder
 * @property {number} heldUntil
 */

const PREFIX = "samedeal.unsent.";
const MAX_ENTRIES = 20;
/** A game lasts a day at most, but its clock stands still while the server is down. */
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;
const LEASE_MS = 5000;

/** This map holds the entries that a blocked or full storage refused, until the tab is reloaded. */
const inMemory = /** @type {Map<string, string>} */ (new Map());

/** This target dispatches "change" when an entry's lease is taken or released in this tab. */
export const leases = new EventTarget();

/** A store reads and writes one session's entry, and holds its lease. */
export class UnsentStore {
  #race;
  #key;
  #holder = `${Math.random()}`;
  #saved = "null";
  #renewal = 0;

  /** @param {{player: string, code: string, game: string}} race */
  constructor(race) {
    this.#race = race;
    this.#key = keyOf(race);
  }

  get isHeld() {
    return read(this.#key)?.holder === this.#holder;
  }

  get survivesReload() {
    return !inMemory.has(this.#key);
  }

  /** Takes over whatever an earlier page has left. */
  take() {
    const entry = read(this.#key);
    if (!entry) return null;
    this.#hold(entry.unsent, entry.savedAt);
    leases.dispatchEvent(new Event("change"));
    return entry.unsent;
  }

  /** @param {Unsent | null} unsent It is null if nothing is left to send. */
  save(unsent) {
    if (JSON.stringify(unsent) === this.#saved) return;
    if (unsent) {
      this.#hold(unsent, Date.now());
    } else {
      this.#saved = "null";
      clearInterval(this.#renewal);
      if (this.isHeld) remove(this.#key);
    }
  }

  /** Leaves the entry for any page to send. */
  release() {
    clearInterval(this.#renewal);
    if (this.#holdUntil(0)) leases.dispatchEvent(new Event("change"));
  }

  /** @param {Unsent} unsent @param {number} savedAt */
  #hold(unsent, savedAt) {
    this.#saved = JSON.stringify(unsent);
    const heldUntil = Date.now() + LEASE_MS;
    write({ ...this.#race, unsent, savedAt, holder: this.#holder, heldUntil });
    clearInterval(this.#renewal);
    this.#renewal = window.setInterval(() => this.#holdUntil(Date.now() + LEASE_MS), LEASE_MS / 3);
  }

  /** Returns whether the entry is still this session's. @param {number} heldUntil */
  #holdUntil(heldUntil) {
    const entry = read(this.#key);
    if (entry?.holder !== this.#holder) return false;
    write({ ...entry, heldUntil });
    return true;
  }
}

/** Returns the player's entries that no session is sending. @param {string | null} player */
export function abandonedEntries(player) {
  // A lease that ends too far ahead was taken before the device's clock was set back.
  const isHeld = (/** @type {Entry} */ { heldUntil }) =>
    heldUntil > Date.now() && heldUntil <= Date.now() + LEASE_MS;
  return entries().filter((entry) => entry.player === player && !isHeld(entry));
}

/** @param {Entry} entry */
export function discard(entry) {
  remove(keyOf(entry));
}

/** @param {string | null} player */
export function discardAllOf(player) {
  for (const entry of entries()) if (entry.player === player) discard(entry);
}

/** Returns every entry, newest first, after removing those past the limits. */
function entries() {
  const kept = [];
  const all = keys().map((key) => ({ key, entry: read(key) }));
  all.sort((a, b) => (b.entry?.savedAt ?? 0) - (a.entry?.savedAt ?? 0));
  for (const { key, entry } of all) {
    const isFresh = entry && Date.now() - entry.savedAt < MAX_AGE_MS;
    if (isFresh && kept.length < MAX_ENTRIES) kept.push(entry);
    else remove(key);
  }
  return kept;
}

/** @param {{player: string, code: string}} race */
const keyOf = ({ player, code }) => `${PREFIX}${player}.${code}`;

function keys() {
  const stored = guarded(() => Object.keys(localStorage)) ?? [];
  return [...new Set([...stored, ...inMemory.keys()])].filter((key) => key.startsWith(PREFIX));
}

/** @param {string} key @returns {Entry | null} */
function read(key) {
  return guarded(() => JSON.parse(inMemory.get(key) ?? localStorage.getItem(key) ?? "null"));
}

/** @param {Entry} entry */
function write(entry) {
  const [key, text] = [keyOf(entry), JSON.stringify(entry)];
  try {
    localStorage.setItem(key, text);
    inMemory.delete(key);
  } catch {
    inMemory.set(key, text);
  }
}

/** @param {string} key */
function remove(key) {
  inMemory.delete(key);
  guarded(() => localStorage.removeItem(key));
}

/**
 * Returns the result of `access`, or null where storage is blocked or holds something unreadable.
 * @template Result @param {() => Result} access
 */
function guarded(access) {
  try {
    return access();
  } catch {
    return null;
  }
}
