import { ApiError, get, send } from "./api.js";
import { prefer, preference } from "./preferences.js";

/** @import { Player, Session } from "./types.js" */

const MOODS = "Bold Brisk Calm Clever Deft Eager Jolly Keen Lucky Merry Nimble Quiet Sly Swift";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Lynx Marten Otter Puffin Wren";

/**
 * Who is at this browser. Looking around makes no guest: until the first game the name is only a
 * suggestion, kept here. Dispatches "change".
 */
export class Identity extends EventTarget {
  /** @type {Player | null} */
  player = null;

  /** @param {Player | null} player */
  constructor(player) {
    super();
    if (!preference("name")) prefer("name", suggestion());
    this.#become(player);
  }

  get name() {
    return this.player?.name ?? preference("name");
  }

  get id() {
    return this.player?.id ?? null;
  }

  get claimed() {
    return this.player?.claimed ?? false;
  }

  /** Another tab or device may have signed in or out since this one loaded. */
  async refresh() {
    /** @type {Session} */
    const { player } = await get("session");
    this.#become(player);
  }

  /**
   * Makes sure that there is a player, before anything that needs one.
   * @param {string} [name] to play under from now on
   */
  async signIn(name) {
    const shown = this.name;
    await this.refresh();
    if (!this.player) this.#become(await this.#newGuest(name ?? this.name));
    // A name left as it was shown must not rename whoever has signed in since.
    else if (name && name !== shown) this.#become(await send("PATCH", "me", { name }));
  }

  /** Becomes the guest of another browser. @param {string} transfer */
  async adopt(transfer) {
    this.#become(await send("POST", "session", { transfer }));
  }

  /** @param {string} name @param {string} password @returns {Promise<string>} the recovery code */
  async claim(name, password) {
    await this.signIn();
    const { recovery_code, ...player } = await send("POST", "me/claim", { name, password });
    this.#become(player);
    return recovery_code;
  }

  /**
   * @param {{name: string, password: string, recovery_code?: string}} credentials
   * @returns {Promise<string>} the next recovery code, if one was used
   */
  async authenticate(credentials) {
    const { recovery_code, ...player } = await send("POST", "session", credentials);
    this.#become(player);
    return recovery_code;
  }

  /** After signing out or being deleted. */
  forget() {
    prefer("name", suggestion());
    this.#become(null);
  }

  /** A suggested name that someone has claimed must not stop a first game. @param {string} name */
  #newGuest(name) {
    return send("POST", "session", { name }).catch((error) => {
      const taken = error instanceof ApiError && error.code === "name_taken";
      if (!taken || name !== this.name) throw error;
      return send("POST", "session", { name: `${suggestion()} #${Date.now() % 1000}` });
    });
  }

  /** @param {Player | null} player */
  #become(player) {
    this.player = player;
    // A claimed name is of no use to the next guest here.
    if (player) prefer("name", player.claimed ? suggestion() : player.name);
    this.dispatchEvent(new Event("change"));
  }
}

function suggestion() {
  return `${anyOf(MOODS)} ${anyOf(ANIMALS)}`;
}

/** @param {string} list */
function anyOf(list) {
  const words = list.split(" ");
  return words[Math.floor(Math.random() * words.length)];
}
