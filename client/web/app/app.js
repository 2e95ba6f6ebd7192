import { deliverUnsentMoves } from "../live/outbox.js";
import { ApiError, get } from "./api.js";
import { Identity } from "./identity.js";
import { preference } from "./preferences.js";
import { Router } from "./router.js";
import { Shell } from "./shell.js";

/** @import { Game, Session } from "../types.js" */

/** Every page is given the app, which holds the games, the player's identity and the router. */
export class App {
  /** @param {Game[]} games @param {Session} session */
  constructor(games, session) {
    this.games = games;
    this.identity = new Identity(session);
    /** Other devices reach the app at this address. */
    this.shareRoot = session.share_url ?? document.baseURI;
    this.router = new Router(this, new Shell(this.identity, session.version));
    this.identity.addEventListener("switch", () => this.router.show());
    deliverUnsentMoves(this);
  }

  static async load() {
    const [{ games }, session] = await Promise.all([get("games"), get("session")]);
    return new App(games, session);
  }

  /** @param {string} [id] The default is the game that was chosen last. */
  game(id) {
    const game = this.games.find((each) => each.id === (id ?? preference("game")));
    if (!game && id) throw new ApiError(404, "There is no game of that name.");
    return game ?? this.games[0];
  }
}
