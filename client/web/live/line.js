/**
 * A websocket that stays up. It reconnects with backoff, and pings when all is quiet or the device
 * wakes, because a socket that died in a pocket still looks open.
 */

/** @import { ServerMessage } from "./messages.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "replaced" | "closed"} Connection */

const QUIET_MS = 4000;
const PONG_MS = 4000;
const PONG_ON_WAKE_MS = 2000;
const HANDSHAKE_MS = 8000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

const RACE_OVER = 1000;
const REPLACED = 4001;

export class Line {
  /** "open" from a socket's first message. @type {Connection} */
  state = "connecting";

  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  /** The one thing that is due next: a ping, giving up on the socket, or a retry. */
  #timer = 0;
  #closing = new AbortController();

  /**
   * @param {URL} url
   * @param {{onMessage(message: ServerMessage): void, onDown(): void, onRejected(): void}} listener
   *   `onRejected` follows `onDown` when a socket ends before its first message.
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    window.addEventListener("online", () => this.#wake(), { signal });
    window.addEventListener("offline", () => this.#wake(), { signal });
    this.#connect();
  }

  /** Returns whether there was a socket to send on. @param {object} message */
  send(message) {
    if (this.state !== "open") return false;
    this.#socket?.send(JSON.stringify(message));
    return true;
  }

  /** Takes the seat back from the connection that replaced this one. */
  reopen() {
    if (this.state !== "replaced") return;
    this.state = "reconnecting";
    this.#connect();
  }

  close() {
    this.#closing.abort();
    this.#hangUp("closed");
  }

  #connect() {
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#after(HANDSHAKE_MS, () => this.#lost());
    socket.onmessage = (event) => {
      this.state = "open";
      this.#failures = 0;
      this.#after(QUIET_MS, () => this.#ping(PONG_MS));
      this.#listener.onMessage(JSON.parse(event.data));
    };
    socket.onclose = ({ code }) => {
      if (code === REPLACED || code === RACE_OVER) {
        this.#hangUp(code === REPLACED ? "replaced" : "closed");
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
      this.#hangUp("reconnecting");
      this.#connect();
    }
  }

  #lost() {
    const rejected = this.state !== "open";
    this.#hangUp("reconnecting");
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LAST_RETRY_MS);
    this.#failures += 1;
    // Jitter, so that a restarted server is not met by everyone at once.
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#connect());
    this.#listener.onDown();
    if (rejected) this.#listener.onRejected();
  }

  /** @param {Connection} state */
  #hangUp(state) {
    this.state = state;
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
