import { ReconnectingSocket } from "../live/reconnecting-socket.js";
import { ignoreRequestFailure } from "./api.js";

/** @import { FromMe } from "../types.js" */

/**
 * This class keeps the tab's one connection to `/ws/me`, which marks its player as online and says
 * what to ask for again.
 */
export class Updates {
  #events = new EventTarget();
  /** @type {ReconnectingSocket<FromMe> | null} */
  #socket = null;
  /** @type {string | null} */
  #player = null;
  /** The first socket has yet to open or fail, and either makes every follower refresh. */
  #isStarting = true;

  /** Stays connected for whoever is signed in. @param {import("./identity.js").Identity} identity */
  start(identity) {
    const follow = () => this.#connect(identity.interruption ? null : identity.id);
    identity.addEventListener("change", follow);
    identity.addEventListener("switch", follow);
    follow();
    this.#isStarting = this.#socket !== null;
  }

  /**
   * Follows a subject that is not loaded yet. While the page starts, that waits for the socket,
   * which would only have it loaded again.
   * @param {FromMe["subject"]} subject @param {() => Promise<unknown>} load @param {AbortSignal} [signal]
   */
  load(subject, load, signal) {
    this.follow(subject, load, signal);
    if (!this.#isStarting) load().catch(ignoreRequestFailure);
  }

  /**
   * Calls `refresh` when the subject changes, and whenever the socket opens, since a change may
   * have been missed. If it fails, the next of those puts it right.
   * @param {FromMe["subject"]} subject @param {() => unknown} refresh @param {AbortSignal} [signal]
   */
  follow(subject, refresh, signal) {
    this.on(subject, refresh, signal);
    this.on("open", refresh, signal);
  }

  /**
   * Calls `refresh` at one kind of event only, for a subject that the server repeats when it matters.
   * @param {FromMe["subject"] | "open"} type @param {() => unknown} refresh @param {AbortSignal} [signal]
   */
  on(type, refresh, signal) {
    const listener = () => Promise.resolve(refresh()).catch(ignoreRequestFailure);
    this.#events.addEventListener(type, listener, { signal });
  }

  /** @param {string | null} player */
  #connect(player) {
    if (player === this.#player) return;
    this.#player = player;
    this.#socket?.close();
    if (!player) return;
    this.#socket = new ReconnectingSocket(
      { path: "me", answersPing: false },
      {
        onMessage: ({ subject }) => this.#events.dispatchEvent(new Event(subject)),
        onState: (state) => {
          if (state === "open" || this.#isStarting) this.#events.dispatchEvent(new Event("open"));
          this.#isStarting = false;
        },
      },
    );
  }
}
