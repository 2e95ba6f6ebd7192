/** A place in the quick-match queue. Unlike a race's socket, this one answers no ping. */

import { endingOf, retryMs, socketUrl } from "./line.js";

/**
 * @typedef {{type: "matched", code: string} | {type: "ghost_offer" | "requeued"}} QueueMessage
 * @typedef {object} QueueListener
 * @property {(message: QueueMessage) => void} onMessage
 * @property {(connection: import("./line.js").Connection) => void} onState
 */

/** Stays in the queue until `signal` is aborted.
 * @param {string} game
 * @param {QueueListener} listener
 * @param {AbortSignal} signal
 */
export function joinQueue(game, { onMessage, onState }, signal, failures = 0) {
  if (signal.aborted) return;
  const socket = new WebSocket(socketUrl(`queue/${game}`));
  let failed = failures;
  signal.addEventListener("abort", () => socket.close());
  socket.addEventListener("open", () => onState("open"), { signal });
  socket.addEventListener("message", receive, { signal });
  socket.addEventListener("close", recover, { signal });

  /** @param {MessageEvent} event */
  function receive({ data }) {
    failed = 0;
    onMessage(JSON.parse(data));
  }

  /** @param {CloseEvent} event */
  function recover({ code }) {
    const ending = endingOf(code);
    onState(ending ?? "reconnecting");
    if (ending) return;
    setTimeout(() => joinQueue(game, { onMessage, onState }, signal, failed + 1), retryMs(failed));
  }
}
