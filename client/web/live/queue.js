/** A place in the quick-match queue. Unlike a race's socket, this one answers no ping. */

import { endingOf, openSocket } from "./reconnecting-socket.js";
import { retryMs, whenServerAnswers } from "./retry.js";

/** @import { FromQueue } from "../types.js" */

/**
 * @typedef {object} QueueListener
 * @property {(message: FromQueue) => void} onMessage
 * @property {(connection: import("./reconnecting-socket.js").Connection) => void} onState
 */

/**
 * Stays in the queue until `signal` is aborted.
 * @param {string} game @param {QueueListener} listener @param {AbortSignal} signal
 */
export function joinQueue(game, { onMessage, onState }, signal) {
  let current = new AbortController();
  let waiting = new AbortController();
  let failures = 0;

  /** An earlier socket is left for the server to replace, which keeps the place in the queue. */
  function connect() {
    current.abort();
    current = new AbortController();
    const heard = { signal: current.signal };
    const socket = openSocket(`queue/${game}`);
    signal.addEventListener("abort", () => socket.close());
    socket.addEventListener("open", () => onState("open"), heard);
    socket.addEventListener("message", receive, heard);
    socket.addEventListener("close", recover, heard);
  }

  /** @param {MessageEvent} event */
  function receive({ data }) {
    failures = 0;
    onMessage(JSON.parse(data));
  }

  /** @param {CloseEvent} event */
  function recover({ code }) {
    const ending = endingOf(code);
    waiting.abort();
    onState(ending ?? "reconnecting");
    if (!ending) reconnect(retryMs(failures++));
  }

  function reconnect(delayMs = 0) {
    waiting.abort();
    if (signal.aborted) return;
    waiting = new AbortController();
    whenServerAnswers({ delayMs, signal: waiting.signal }, connect, () => onState("closed"));
  }

  // A socket that died in a pocket still looks open, and this one cannot be asked.
  document.addEventListener("visibilitychange", () => document.hidden || reconnect(), { signal });
  addEventListener("online", () => reconnect(), { signal });
  signal.addEventListener("abort", () => {
    current.abort();
    waiting.abort();
  });
  if (!signal.aborted) connect();
}
