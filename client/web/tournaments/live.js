import { get, ignoreRequestFailure } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { ReconnectingSocket } from "../live/reconnecting-socket.js";

/** @import { Tournament } from "../types.js" */
/** @typedef {Poller<Tournament>} LiveTournament */

/** A large round changes many times a second, and everyone in it has this page open. */
const MIN_GAP_MS = 1000;

/**
 * Loads a tournament, and loads it again whenever the server says that it has changed.
 * @param {import("../app/app.js").App} app @param {string} id @param {AbortSignal} signal
 */
export async function followTournament(app, id, signal) {
  const load = () => get("tournaments/{id}", { id });
  const live = new Poller(app.router, await load(), load, signal);
  signal.throwIfAborted();
  let isStale = false;
  let isLoading = false;
  const onMessage = async () => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    while (isStale && !signal.aborted && !document.hidden) {
      isStale = false;
      await live.refresh().catch(ignoreRequestFailure);
      await new Promise((resolve) => setTimeout(resolve, MIN_GAP_MS));
    }
    isLoading = false;
  };
  const endpoint = { path: `tournaments/${live.data.id}`, answersPing: false, probe: load };
  const socket = new ReconnectingSocket(endpoint, { onMessage, onState: () => {} });
  signal.addEventListener("abort", () => socket.close());
  return live;
}
