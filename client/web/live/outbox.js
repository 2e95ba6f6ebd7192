/**
 * The outbox sends the moves that a closed race page has left on this device, from whichever page
 * is open.
 */

import { probe } from "../app/api.js";
import { isWon } from "../rules/board.js";
import { sentence } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { DROPPED } from "./player-game.js";
import { RaceSession } from "./session.js";
import { abandonedEntries, discard, leases } from "./unsent.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView } from "../types.js" */
/** @import { Entry } from "./unsent.js" */

const CHECK_MS = 2000;

/** This target dispatches "stored" when the server has stored what a closed page had left. */
const deliveries = new EventTarget();

/**
 * Shows the page afresh after a delivery. A page that shows the player's games calls this.
 * @param {App} app @param {AbortSignal} signal
 */
export function refreshAfterDelivery({ router }, signal) {
  const refresh = () => document.querySelector("dialog") || router.show();
  deliveries.addEventListener("stored", refresh, { signal });
}

/** @param {App} app */
export function deliverUnsentMoves(app) {
  /** @type {Set<RaceSession>} */
  const sending = new Set();
  let player = app.identity.id;
  let asking = false;

  /** @param {RaceSession} session */
  function stop(session) {
    if (sending.delete(session)) session.close();
  }

  /**
   * Starts sending the next entry. Opening a socket would take the seat from another device, so it
   * first asks the server whether that is needed.
   */
  async function startNext() {
    const [entry] = abandonedEntries(app.identity.id);
    if (!entry || asking || app.identity.interruption) return;
    asking = true;
    const race = await raceOf(entry).catch(() => undefined);
    asking = false;
    const current = abandonedEntries(app.identity.id).find(({ code }) => code === entry.code);
    if (race === undefined || current?.player !== entry.player) return;
    if (!race || isSettled(current, race)) discard(current);
    else start(current);
  }

  /**
   * Returns the entry's race, or null if the race is gone.
   * @param {Entry} entry
   * @returns {Promise<RaceView | null>}
   */
  async function raceOf({ code }) {
    // A private race is also "not found" for a player who has been signed out.
    await app.identity.refresh();
    return probe("races/{code}", { code }).catch((error) => {
      if (error.retryable) throw error;
      return null;
    });
  }

  /** @param {Entry} entry */
  function start({ code, game }) {
    const session = new RaceSession(code, app.game(game));
    let dropped = false;
    sending.add(session);
    session.addEventListener("error", (event) => {
      dropped = true;
      toast(sentence(/** @type {CustomEvent} */ (event).detail.message));
    });
    session.addEventListener("change", () => {
      if (session.holdsUnsent) return;
      // Another tab may have taken the entry over, with some of it still to be sent.
      const isAnswered = session.unanswered === 0 && !session.resigning;
      const stored = isAnswered && !dropped && session.connection === "open";
      const what =
        session.board && isWon(session.game, session.board) ? "win is" : "last moves are";
      stop(session);
      if (!stored) return;
      toast(`Your ${what} now stored.`);
      deliveries.dispatchEvent(new Event("stored"));
    });
  }

  function check() {
    for (const session of sending) if (!session.holdsUnsent) stop(session);
    startNext();
  }

  app.identity.addEventListener("change", () => {
    if (app.identity.id !== player) sending.forEach(stop);
    player = app.identity.id;
  });
  leases.addEventListener("change", check);
  addEventListener("storage", check);
  addEventListener("online", check);
  setInterval(check, CHECK_MS);
  check();
}

/**
 * Returns whether nothing of the entry can still be sent, and tells the player if moves are lost.
 * @param {Entry} entry @param {RaceView} race
 */
function isSettled({ player, unsent }, race) {
  const { news: state, pending } = unsent.prediction;
  const standing = race.standings.find((each) => each.player === player);
  const stored = (standing?.moves ?? 0) - state.seq;
  const isOver = standing?.state !== "playing";
  const sent = pending.filter((each) => each.sent).length;
  if (stored > sent) {
    toast(sentence(DROPPED.elsewhere));
    return true;
  }
  if (isOver && standing?.state !== "won" && stored < pending.length) toast(sentence(DROPPED.late));
  return isOver || (stored === pending.length && !unsent.resigning);
}
