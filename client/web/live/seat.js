/** This module takes a seat in a lobby, and keeps the server told whether its player is ready. */

/** @import { FromClient, RaceView } from "../types.js" */
/** @import { RaceSession } from "./session.js" */

const MAX_SEATS = 100;

/**
 * Returns whether no seat is left to take. The last round's players have theirs kept for them.
 * @param {RaceView} race @param {string | null} [you]
 */
export function isFull(race, you) {
  const keptForOthers = race.missing.filter(({ id }) => id !== you).length;
  return race.standings.length + keptForOthers >= (race.seats ?? MAX_SEATS);
}

/** Returns whether a player who leaves this lobby, or is late, forfeits. @param {RaceView} race */
export function absenceForfeits({ kind, match, round }) {
  return kind === "tournament" || (match?.winner === null && round > 1);
}

/** This class remembers that the player wants to be ready, across reconnects and a full lobby. */
export class Readiness {
  #session;
  #send;
  #isWanted = false;
  #couldSit = false;

  /** @param {RaceSession} session @param {(command: FromClient) => unknown} send */
  constructor(session, send) {
    this.#session = session;
    this.#send = send;
  }

  want() {
    this.#isWanted = true;
    this.tell();
  }

  /** Stops wanting to be ready, without telling the server. */
  forget() {
    this.#isWanted = false;
  }

  /**
   * Follows a change to the race, and takes a seat that has become free.
   * @param {{isSnapshot: boolean}} change A snapshot means a new connection, which is not ready
   *   yet.
   */
  update({ isSnapshot }) {
    if (this.#session.removed) this.forget();
    const seatFreed = this.#maySit && !this.#couldSit;
    this.#couldSit = this.#maySit;
    if (isSnapshot || seatFreed) this.tell();
  }

  /**
   * Reports a hidden page as not ready, since its player may be in another app, sending the link.
   * A quick match calls its player back instead. Where absence forfeits, a hidden page neither
   * checks in nor takes a check-in back.
   */
  tell() {
    const { race, seated } = this.#session;
    if (!this.#isWanted || race?.status !== "lobby") return;
    const isAway = document.hidden && race.kind !== "quick_match";
    if (isAway && absenceForfeits(race)) return;
    if (!seated && (isAway || !this.#maySit)) return;
    this.#send({ type: isAway ? "unready" : "ready" });
  }

  /** Returns whether a "ready" would take a seat. */
  get #maySit() {
    const { race, you, watching, seated, removed } = this.#session;
    return !watching && !seated && !removed && you !== null && race !== null && !isFull(race, you);
  }
}

/**
 * Returns whether the player is a bot account, and the race does not allow those.
 * @param {Pick<import("../types.js").RaceView, "bots">} race @param {{bot_account?: boolean} | null} player
 */
export const barsBot = ({ bots }, player) => Boolean(player?.bot_account) && !bots;
