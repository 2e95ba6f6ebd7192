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
 * Every page is given the app, which holds what outlasts a page. It dispatches "room" when the race
 * on screen changes, comes or goes.
 */
export class App extends EventTarget {
  /** This is the race on screen. @type {Room | null} */
  room = null;
  updates = new Updates();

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
    deliverUnsentMoves(this);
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

  /**
   * Notes that a race is on screen until `signal` is aborted.
   * @param {Room} room @param {AbortSignal} signal
   */
  enter(room, signal) {
    /** @param {Room | null} shown */
    const show = (shown) => {
      this.room = shown;
      this.dispatchEvent(new Event("room"));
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
