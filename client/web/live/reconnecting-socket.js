/**
 * A websocket that stays up. It reconnects with backoff, and pings when all is quiet or the device
 * wakes, because a socket that died in a pocket still looks open.
 */

import { namedPlayer } from "../app/api.js";
import { retryMs, whenServerAnswers } from "./retry.js";

/** @import { ApiError } from "../app/api.js" */
/** @import { FromClient, FromServer } from "../types.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "replaced" | "closed"} Connection */

const QUIET_MS = 4000;
const PONG_MS = 4000;
const PONG_ON_WAKE_MS = 2000;
const HANDSHAKE_MS = 8000;

/**
 * A sign-out, 4003, is not among them: the question before the next socket finds out whether this
 * browser was signed out too.
 * @type {Record<number, Connection>}
 */
const ENDINGS = { 1000: "closed", 4001: "replaced" };

/** What a close code means, if it is one after which not to reconnect. @param {number} code */
export function endingOf(code) {
  return ENDINGS[code] ?? null;
}

/** Opens a socket for this tab's player, and for no other. @param {string} path below `ws/` */
export function openSocket(path) {
  const url = new URL(`ws/${path}`, document.baseURI);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("player", namedPlayer() ?? "");
  return new WebSocket(url);
}

/**
 * @typedef {object} SocketListener
 * @property {(message: FromServer) => void} onMessage
 * @property {() => void} onDown
 * @property {(refusal: ApiError) => void} onRefused The line is closed, for this reason.
 */

export class ReconnectingSocket {
  /** "open" from a socket's first message. @type {Connection} */
  state = "connecting";

  #address;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  /** The one thing that is due next: a ping, or giving up on the socket. */
  #timer = 0;
  #waiting = new AbortController();
  #closing = new AbortController();

  /**
   * @param {{socket: string, probe: () => Promise<unknown>}} address
   *   The socket's path below `ws/`, and one below `api/` that answers whenever the socket would.
   * @param {SocketListener} listener
   */
  constructor(address, listener) {
    this.#address = address;
    this.#listener = listener;
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    window.addEventListener("online", () => this.#wake(), { signal });
    window.addEventListener("offline", () => this.#wake(), { signal });
    this.#connect();
  }

  /** Returns whether there was a socket to send on. @param {FromClient} message */
  send(message) {
    if (this.state !== "open") return false;
    this.#socket?.send(JSON.stringify(message));
    return true;
  }

  /** Takes the seat back from the connection that replaced this one. */
  reopen() {
    if (this.state !== "replaced") return;
    this.#reconnect(0);
  }

  close() {
    this.#closing.abort();
    this.#disconnect("closed");
  }

  #connect() {
    const socket = openSocket(this.#address.socket);
    this.#socket = socket;
    this.#after(HANDSHAKE_MS, () => this.#lost());
    socket.onmessage = (event) => {
      this.state = "open";
      this.#failures = 0;
      this.#after(QUIET_MS, () => this.#ping(PONG_MS));
      this.#listener.onMessage(JSON.parse(event.data));
    };
    socket.onclose = ({ code }) => {
      const ending = endingOf(code);
      if (ending) {
        this.#disconnect(ending);
        this.#listener.onDown();
      } else {
        this.#lost();
      }
    };
  }

  /** @param {number} patienceMs */
  #ping(patienceMs) {
    this.send({ type: "ping" });
    this.#after(patienceMs, () => this.#lost());
  }

  #wake() {
    if (document.hidden) return;
    if (this.state === "open") {
      this.#ping(PONG_ON_WAKE_MS);
    } else if (this.state === "reconnecting") {
      this.#reconnect(0);
    }
  }

  #lost() {
    this.#reconnect(retryMs(this.#failures));
    this.#failures += 1;
    this.#listener.onDown();
  }

  /** @param {number} delayMs */
  #reconnect(delayMs) {
    this.#disconnect("reconnecting");
    this.#waiting = new AbortController();
    const wait = { delayMs, probe: this.#address.probe, signal: this.#waiting.signal };
    const giveUp = (/** @type {ApiError} */ refusal) => {
      this.close();
      this.#listener.onRefused(refusal);
    };
    whenServerAnswers(wait, () => this.#connect(), giveUp);
  }

  /** @param {Connection} state */
  #disconnect(state) {
    this.state = state;
    this.#waiting.abort();
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {number} ms @param {() => void} then */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(then, ms);
  }
}
