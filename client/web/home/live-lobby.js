import { get } from "../app/api.js";
import { ReconnectingSocket } from "../live/reconnecting-socket.js";
import { h, region } from "../ui/dom.js";
import { othersWaiting } from "./lobby-rules.js";

/** @import { App } from "../app/app.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { LobbyView } from "../types.js" */

/** This class follows who is online, waiting and racing, for as long as a page shows. */
export class LiveLobby {
  #app;
  #signal;
  #events = new EventTarget();
  /** @type {string[]} */
  #blocked = [];
  /** @type {ReconnectingSocket<LobbyView> | null} */
  #socket = null;

  /** @param {App} app @param {AbortSignal} signal @param {LobbyView | null} [data] */
  constructor(app, signal, data = null) {
    this.#app = app;
    this.#signal = signal;
    this.data = data;
    if (signal.aborted) return;
    document.addEventListener("visibilitychange", () => this.#connect(), { signal });
    signal.addEventListener("abort", () => this.#socket?.close());
    this.#connect();
    app.queue?.addEventListener("change", () => this.#changed(), { signal });
    app.updates.load("friends", () => this.#loadBlocks(), signal);
  }

  get isReconnecting() {
    return this.#socket?.state === "reconnecting";
  }

  /** Returns those who wait and whom the viewer could meet, and their number in each game. */
  get waiting() {
    const { identity, queue } = this.#app;
    const viewer = { id: identity.id, games: queue?.isWaiting ? queue.games : [] };
    return othersWaiting(this.data ?? { waiting: [], queues: {} }, viewer, this.#blocked);
  }

  /** Calls `update` now and after every change. @param {() => void} update */
  follow(update) {
    this.#events.addEventListener("change", update, { signal: this.#signal });
    update();
  }

  /**
   * Returns a part of the page that is built again only when what it picks has changed.
   * @template Picked
   * @param {() => Picked} pick @param {(picked: Picked) => Child | Child[]} build
   */
  part(pick, build) {
    const element = h("span", { class: "contents" });
    const show = region(element, build);
    this.follow(() => show(pick()));
    return element;
  }

  /** @param {string} game */
  waitingBadge(game) {
    return this.part(
      () => this.waiting.counts[game] ?? 0,
      (count) => count > 0 && h("span", { class: "waiting-badge" }, `${count} waiting`),
    );
  }

  /** Connects only while the tab is in view, since the server works for as long as anyone looks. */
  #connect() {
    this.#socket?.close();
    if (document.hidden) return;
    const onMessage = (/** @type {LobbyView} */ lobby) => {
      this.data = lobby;
      this.#changed();
    };
    this.#socket = new ReconnectingSocket(
      { path: "lobby", answersPing: false },
      { onMessage, onState: () => this.#changed() },
    );
  }

  async #loadBlocks() {
    if (!this.#app.identity.id) return;
    this.#blocked = (await get("me/blocks")).players.map(({ id }) => id);
    this.#changed();
  }

  #changed() {
    this.#events.dispatchEvent(new Event("change"));
  }
}
