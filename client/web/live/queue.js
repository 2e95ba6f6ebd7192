import { ReconnectingSocket } from "./reconnecting-socket.js";

/** @import { FromQueue } from "../types.js" */
/** @import { SocketListener } from "./reconnecting-socket.js" */

/**
 * Stays in the quick-match queue until `signal` is aborted.
 * @param {string} game @param {SocketListener<FromQueue>} listener @param {AbortSignal} signal
 */
export function joinQueue(game, listener, signal) {
  if (signal.aborted) return;
  const socket = new ReconnectingSocket({ path: `queue/${game}`, answersPing: false }, listener);
  signal.addEventListener("abort", () => socket.close());
}
