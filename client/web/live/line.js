/**
 * A websocket that stays up. It reconnects with backoff, and pings when all is quiet or the device
 * wakes, because a socket that died in a pocket still looks open.
 */

/** @import { ServerMessage } from "./messages.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "replaced" | "signed_out" | "closed"} Connection */

const QUIET_MS = 4000;
const PONG_MS = 4000;
const PONG_ON_WAKE_MS = 2000;
const HANDSHAKE_MS = 8000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

/** @type {Record<number, Connection>} */
const ENDINGS = { 1000: "closed", 4001: "replaced", 4003: "signed_out" };

/** What a close code means, if it is one after which not to reconnect. @param {number} code */
export function endingOf(code) {
  return ENDINGS[code] ?? null;
}

/** With jitter, so that a restarted server is not met by everyone at once. @param {number} failures */
export function retryMs(failures) {
  return Math.min(FIRST_RETRY_MS * 2 ** failures, LAST_RETRY_MS) * (0.5 + Math.random() / 2);
}

/** @param {string} path below `ws/` */
export function socketUrl(path) {
  const url = new URL(`ws/${path}`, document.baseURI);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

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

  /** @param {Connection} [state] */
  close(state = "closed") {
    this.#closing.abort();
    this.#hangUp(state);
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
      const ending = endingOf(code);
      if (ending) {
        this.#hangUp(ending);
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
    this.#after(retryMs(this.#failures), () => this.#connect());
    this.#failures += 1;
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
