import { deliverUnsentMoves } from "../live/outbox.js";
import { ApiError, get } from "./api.js";
import { Calls } from "./calls.js";
import { Identity } from "./identity.js";
import { preference } from "./preferences.js";
import { Router } from "./router.js";
import { Shell } from "./shell.js";
import { Updates } from "./updates.js";

/** @import { Room } from "../race/room.js" */
/** @import { Game, Session } from "../types.js" */

/**
 * Every page is given the app, which holds what outlasts a page. It dispatches these events:
 * - "room" says that the race on screen has changed, come or gone.
 * - "committed" says that the player is in a race that nothing may interrupt, here or in another tab.
 */
export class App extends EventTarget {
  /** This is the race on screen. @type {Room | null} */
  room = null;
  /** It is made by `queueOf`. @type {import("../match/queue.js").Queue | null} */
  queue = null;
  /** They are made by `duelsOf`. @type {import("../people/duels.js").Duels | null} */
  duels = null;
  updates = new Updates();
  #tabs = new BroadcastChannel(`samedeal.committed ${document.baseURI}`);

  /** @param {Game[]} games @param {Session} session */
  constructor(games, session) {
    super();
    this.games = games;
    this.identity = new Identity(session);
    /** Other devices reach the app at this address. */
    this.shareRoot = session.share_url ?? document.baseURI;
    this.shell = new Shell(this.identity, session.version);
    this.calls = new Calls(this.shell);
    this.router = new Router(this, this.shell);
    this.identity.addEventListener("switch", () => this.router.show());
    this.#tabs.addEventListener("message", () => this.dispatchEvent(new Event("committed")));
    if (session.site.admitted) deliverUnsentMoves(this);
  }

  static async load() {
    const [{ games }, session] = await Promise.all([get("games"), get("session")]);
    return new App(games, session);
  }

  /** Returns whether the screen shows the player's own countdown or game. */
  get isPlaying() {
    const standing = this.room?.session.standing;
    return standing?.state === "playing" || (!!standing && this.room?.race.status === "countdown");
  }

  /** Returns whether the player has a seat on screen, in a race with more than practice at stake. */
  get isCommitted() {
    const { room } = this;
    if (room?.role !== "player" || ["practice", "ghost"].includes(room.race.kind)) return false;
    const hasSeat = room.mine !== undefined && room.session.connection !== "closed";
    return (hasSeat && room.race.status === "lobby") || this.isPlaying;
  }

  /**
   * Notes that a race is on screen until `signal` is aborted.
   * @param {Room} room @param {AbortSignal} signal
   */
  enter(room, signal) {
    /** @param {Room | null} shown */
    const show = (shown) => {
      this.room = shown;
      this.dispatchEvent(new Event("room"));
      if (!this.isCommitted) return;
      this.dispatchEvent(new Event("committed"));
      if (this.isPlaying && !document.hidden) this.#tabs.postMessage("committed");
    };
    room.follow(signal, () => show(room));
    signal.addEventListener("abort", () => show(null));
  }

  /** @param {string} [id] The default is the game that was chosen last. */
  game(id) {
    const game = this.games.find((each) => each.id === (id ?? preference("game")));
    if (!game && id) throw new ApiError(404, "There is no game of that name.");
    return game ?? this.games[0];
  }
}
