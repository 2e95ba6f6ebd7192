/**
 * This module keeps a websocket connected. It reconnects with backoff after any loss.
 *
 * A socket that died while the device slept still looks open. Where the server answers pings, one
 * is sent when all is quiet and when the device wakes. Elsewhere the socket is replaced on waking.
 */

import { namedPlayer } from "../app/api.js";
import { retryMs, whenServerAnswers } from "./retry.js";

/** @import { ApiError } from "../app/api.js" */
/** @import { FromClient } from "../types.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "replaced" | "closed"} Connection */

/**
 * @typedef {object} SocketEndpoint
 * @property {string} path The path is below `ws/`.
 * @property {boolean} answersPing Such an endpoint also sends a first message at once, and counts
 *   as open from that message on.
 * @property {() => Promise<unknown>} [probe] This request succeeds whenever the socket would.
 */

/**
 * @template Message
 * @typedef {object} SocketListener
 * @property {(message: Message) => void} onMessage
 * @property {(state: Connection) => void} onState It is called when the socket opens or is lost.
 * @property {(refusal: ApiError) => void} [onRefused] It says why the socket is closed for good.
 */

const QUIET_MS = 4000;
const PONG_MS = 4000;
const PONG_ON_WAKE_MS = 2000;
const HANDSHAKE_MS = 8000;

/**
 * These close codes end the reconnecting. A sign-out, 4003, is not among them: the request before
 * the next socket finds out whether this browser was signed out too.
 * @type {Record<number, Connection | undefined>}
 */
const FINAL_STATES = { 1000: "closed", 4001: "replaced" };

/**
 * Ignores a message of a type that a newer server has added. A switch over message types ends with
 * this call, which `tsc` accepts only if every known type has a case.
 * @param {never} _message
 */
export function ignoreUnknown(_message) {}

/** @template Message */
export class ReconnectingSocket {
  /** @type {Connection} */
  state = "connecting";

  #endpoint;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /**
   * These sockets were replaced while they looked open. Closing one before the server has taken on
   * its successor would give up what it holds, such as a place in a queue.
   * @type {WebSocket[]}
   */
  #superseded = [];
  #failures = 0;
  /** This timer runs the one thing that is due next: a ping, or giving up on the socket. */
  #timer = 0;
  #waiting = new AbortController();
  #closing = new AbortController();

  /**
   * Connects at once.
   * @param {SocketEndpoint} endpoint @param {SocketListener<Message>} listener
   */
  constructor(endpoint, listener) {
    this.#endpoint = endpoint;
    this.#listener = listener;
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    window.addEventListener("online", () => this.#wake(), { signal });
    window.addEventListener("offline", () => this.#wake(), { signal });
    this.#connect();
  }

  /**
   * Returns whether there was an open socket to send on.
   * @param {FromClient | {type: "watch", key: string}} message
   */
  send(message) {
    if (this.state !== "open") return false;
    this.#socket?.send(JSON.stringify(message));
    return true;
  }

  /** Takes over again from the connection that replaced this one. */
  reopen() {
    if (this.state === "replaced") this.#reconnect(0);
  }

  close() {
    this.#closing.abort();
    this.#disconnect("closed");
    this.#closeSuperseded();
  }

  #connect() {
    const previous = this.#detach();
    if (previous) this.#superseded.push(previous);
    const socket = openSocket(this.#endpoint.path);
    this.#socket = socket;
    this.#after(HANDSHAKE_MS, () => this.#lost());
    if (!this.#endpoint.answersPing) socket.onopen = () => this.#opened();
    socket.onmessage = (event) => {
      this.#failures = 0;
      this.#closeSuperseded();
      this.#opened();
      this.#listener.onMessage(JSON.parse(event.data));
    };
    socket.onclose = ({ code }) => {
      const state = FINAL_STATES[code];
      if (!state) return this.#lost();
      this.#disconnect(state);
      this.#listener.onState(state);
    };
  }

  #opened() {
    if (this.#endpoint.answersPing) this.#after(QUIET_MS, () => this.#ping(PONG_MS));
    else clearTimeout(this.#timer);
    if (this.state === "open") return;
    this.state = "open";
    this.#listener.onState(this.state);
  }

  /** @param {number} timeoutMs */
  #ping(timeoutMs) {
    this.send({ type: "ping" });
    this.#after(timeoutMs, () => this.#lost());
  }

  #wake() {
    if (document.hidden) return;
    if (this.state === "reconnecting") this.#reconnect(0);
    else if (this.state !== "open") return;
    else if (this.#endpoint.answersPing) this.#ping(PONG_ON_WAKE_MS);
    else this.#connectWhenServerAnswers(0);
  }

  #lost() {
    this.#reconnect(retryMs(this.#failures));
    this.#failures += 1;
    this.#listener.onState(this.state);
  }

  /** @param {number} delayMs */
  #reconnect(delayMs) {
    this.#disconnect("reconnecting");
    this.#connectWhenServerAnswers(delayMs);
  }

  /** @param {number} delayMs */
  #connectWhenServerAnswers(delayMs) {
    this.#waiting.abort();
    this.#waiting = new AbortController();
    const wait = { delayMs, probe: this.#endpoint.probe, signal: this.#waiting.signal };
    const giveUp = (/** @type {ApiError} */ refusal) => {
      this.close();
      this.#listener.onRefused?.(refusal);
      this.#listener.onState(this.state);
    };
    whenServerAnswers(wait, () => this.#connect(), giveUp);
  }

  /** @param {Connection} state */
  #disconnect(state) {
    this.state = state;
    this.#waiting.abort();
    clearTimeout(this.#timer);
    this.#detach()?.close();
  }

  /** Stops listening to the current socket, and returns it. */
  #detach() {
    const socket = this.#socket;
    this.#socket = null;
    return socket && Object.assign(socket, { onopen: null, onmessage: null, onclose: null });
  }

  #closeSuperseded() {
    for (const socket of this.#superseded.splice(0)) socket.close();
  }

  /** @param {number} ms @param {() => void} then */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(then, ms);
  }
}

/** Opens a socket that the server accepts only for this tab's player. @param {string} path */
function openSocket(path) {
  const url = new URL(`ws/${path}`, document.baseURI);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("player", namedPlayer() ?? "");
  return new WebSocket(url);
}
