import { ReconnectingSocket } from "./reconnecting-socket.js";

/** @import { FromQueue } from "../types.js" */
/** @import { SocketListener } from "./reconnecting-socket.js" */

/**
 * Stays in the quick-match queues of these games until `signal` is aborted.
 * @param {string[]} games @param {SocketListener<FromQueue>} listener @param {AbortSignal} signal
 */
export function joinQueue(games, listener, signal) {
  if (signal.aborted) return;
  const path = `queue/${games.join(",")}`;
  const socket = new ReconnectingSocket({ path, answersPing: false }, listener);
  signal.addEventListener("abort", () => socket.close());
}
