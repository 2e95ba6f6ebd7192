import { probe } from "../app/api.js";
import { withProgress } from "../live/progress.js";
import { ignoreUnknown, ReconnectingSocket } from "../live/reconnecting-socket.js";
import { ServerClock } from "../live/server-clock.js";

/** @import { FromOverlay, OverlayTournament, RaceView } from "../types.js" */

/**
 * This class is an overlay's connection. The server moves it from race to race. It dispatches
 * "change", and "watch" for the messages about boards.
 */
export class OverlaySession extends EventTarget {
  /**
   * It has the fields of an `OverlayRace`, which are all that the shared components read.
   * @type {RaceView | null}
   */
  race = null;
  /** @type {OverlayTournament | null} */
  tournament = null;
  /** This is the alias of the key's maker, which decides whose boards may be followed. */
  maker = "";
  /** This count rises each time the socket joins a race. */
  joins = 0;
  /** This says why the server has closed the socket for good. */
  refusal = "";

  #key;
  #clock = new ServerClock();
  /** @type {ReconnectingSocket<FromOverlay>} */
  #socket = new ReconnectingSocket(
    { path: "overlay", answersPing: true, probe: () => probe("games", {}) },
    { onMessage: (message) => this.#receive(message), onState: () => this.#changed() },
  );

  /** @param {string} key */
  constructor(key) {
    super();
    this.#key = key;
  }

  get connection() {
    return this.#socket.state;
  }

  elapsedMs() {
    return this.#clock.elapsedMs(this.race);
  }

  countdownMs() {
    return this.#clock.countdownMs();
  }

  /** @param {string[]} players */
  follow(players) {
    this.#socket.send({ type: "follow", players });
  }

  /** @param {FromOverlay} message */
  #receive(message) {
    switch (message.type) {
      case "hello":
        this.#socket.send({ type: "watch", key: this.#key });
        return;
      case "race":
        this.race = /** @type {RaceView | null} */ (message.race);
        this.maker = message.you;
        this.joins += Number(message.cause === "joined");
        this.#clock.setElapsed(message.elapsed_ms);
        this.#clock.setCountdown(message.countdown_ms);
        break;
      case "tournament":
        this.tournament = message.tournament;
        break;
      case "progress":
        this.race &&= withProgress(this.race, message.players);
        break;
      case "pong":
        this.#clock.setElapsed(message.elapsed_ms);
        return;
      case "error":
      case "board":
      case "board_diff":
        if (message.type === "error" && message.code !== "boards_hidden")
          this.refusal = message.message;
        else this.dispatchEvent(new CustomEvent("watch", { detail: message }));
        return;
      default:
        ignoreUnknown(message);
    }
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
