/** A place in the quick-match queue. Unlike a race's socket, this one answers no ping. */

import { endingOf, retryMs, socketUrl } from "./line.js";

/**
 * @typedef {{type: "matched", code: string} | {type: "ghost_offer" | "requeued"}} QueueMessage
 * @typedef {object} QueueListener
 * @property {(message: QueueMessage) => void} onMessage
 * @property {(connection: import("./line.js").Connection) => void} onState
 */

/**
 * Stays in the queue until `signal` is aborted.
 * @param {string} game @param {QueueListener} listener @param {AbortSignal} signal
 */
export function joinQueue(game, { onMessage, onState }, signal) {
  let current = new AbortController();
  let failures = 0;

  /** An earlier socket is left for the server to replace, which keeps the place in the queue. */
  function connect() {
    if (signal.aborted) return;
    current.abort();
    current = new AbortController();
    const heard = { signal: current.signal };
    const socket = new WebSocket(socketUrl(`queue/${game}`));
    signal.addEventListener("abort", () => socket.close());
    socket.addEventListener("open", () => onState("open"), heard);
    socket.addEventListener("message", receive, heard);
    socket.addEventListener("close", (event) => recover(event, heard.signal), heard);
  }

  /** @param {MessageEvent} event */
  function receive({ data }) {
    failures = 0;
    onMessage(JSON.parse(data));
  }

  /** @param {CloseEvent} event @param {AbortSignal} superseded */
  function recover({ code }, superseded) {
    const ending = endingOf(code);
    onState(ending ?? "reconnecting");
    if (!ending) setTimeout(() => superseded.aborted || connect(), retryMs(failures++));
  }

  // A socket that died in a pocket still looks open, and this one cannot be asked.
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  signal.addEventListener("abort", () => current.abort());
  addEventListener("online", connect, { signal });
  connect();
}
