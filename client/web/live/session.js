/**
 * A session is one page's connection to one race, and all that a page needs to show or play it. It
 * keeps the race as last heard and hands each message to the part that deals with it: `Readiness`
 * in the lobby, `PlayerGame` at the table, and `ServerClock`.
 *
 * It dispatches these events:
 * - "change" follows any change.
 * - "refused" says that an action was not played, and "error" reports any other failure. Both are
 *   `CustomEvent`s whose `detail` is an `ErrorDetail`.
 * - "requeued" says that the other player of a quick match did not come.
 * - "watch" passes on a followed board, its diffs, the refusal `boards_hidden`, and each snapshot,
 *   after which nobody is followed. "said" passes on a reaction or an announcement. The `detail` of
 *   each is the server's message.
 */

import { probe } from "../app/api.js";
import { PlayerGame } from "./player-game.js";
import { withProgress } from "./progress.js";
import { ignoreUnknown, ReconnectingSocket } from "./reconnecting-socket.js";
import { Readiness } from "./seat.js";
import { ServerClock } from "./server-clock.js";

/** @import { Action, ErrorCode, FromClient, FromServer, Game } from "../types.js" */
/** @import { PlayerProgress, RaceChanged, RaceView, Snapshot } from "../types.js" */

/** @typedef {{code: ErrorCode | "offline" | "dropped" | undefined, message: string}} ErrorDetail */

export class RaceSession extends EventTarget {
  /** The last snapshot said that the house rules had ended the player's game. */
  wasOutOfMoves = false;
  /**
   * The race is null until the first snapshot, and a new object after every change.
   * @type {RaceView | null}
   */
  race = null;
  /** This is the player's id, or null if nobody is signed in. @type {string | null} */
  you = null;

  /** @type {ReconnectingSocket<FromServer>} */
  #socket;
  #playerGame;
  #readiness = new Readiness(this, (command) => this.#socket.send(command));
  #clock = new ServerClock();
  #closing = new AbortController();

  /**
   * Connects at once, which takes a free seat unless `watch` is set.
   * @param {string} code @param {Game} game @param {{watch?: boolean}} [options]
   */
  constructor(code, game, { watch = false } = {}) {
    super();
    this.code = code;
    this.game = game;
    this.watching = watch;
    const endpoint = {
      path: encodeURIComponent(code) + (watch ? "?watch=1" : ""),
      answersPing: true,
      probe: () => probe("races/{code}", { code }),
    };
    this.#socket = new ReconnectingSocket(endpoint, {
      onMessage: (message) => this.#receive(message),
      // The snapshot that opens a socket announces its own change.
      onState: (state) => state !== "open" && this.#changed(),
      onRefused: (refusal) => this.#report("error", refusal),
    });
    this.#playerGame = new PlayerGame(this, {
      send: (frame) => this.#socket.send(frame),
      report: (event, detail) => this.#report(event, detail),
      changed: () => this.#changed(),
    });
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#readiness.tell(), { signal });
    addEventListener("pagehide", () => this.#playerGame.store?.release(), { signal });
    addEventListener("pageshow", () => this.#playerGame.store?.take(), { signal });
  }

  get connection() {
    return this.#socket.state;
  }

  /** Returns the player's own standing, or null without a seat. */
  get standing() {
    if (this.watching) return null;
    return this.race?.standings.find(({ player }) => player === this.you) ?? null;
  }

  /** Returns whether the host has removed the player from the series. Only a lobby says so. */
  get removed() {
    return this.race?.removed.some(({ id }) => id === this.you) ?? false;
  }

  get houseRules() {
    return this.race?.house_rules ?? { undo: true, restart: true, auto: true };
  }

  get seated() {
    return this.standing !== null;
  }

  /** Returns whether `act` takes actions. It does while reconnecting, and sends them later. */
  get playing() {
    return this.#playerGame.playing;
  }

  /** Returns the board after every action so far, answered or not, or null if there is none. */
  get board() {
    return this.#playerGame.prediction?.board ?? null;
  }

  /** Returns that board with its past, its redeals and the face-down cards that have been seen. */
  get history() {
    return this.#playerGame.prediction?.now ?? null;
  }

  /** Returns how many actions the server has yet to answer. */
  get unanswered() {
    return this.#playerGame.prediction?.unanswered ?? 0;
  }

  /** Returns whether the player has resigned and the server has yet to store that. */
  get resigning() {
    return this.#playerGame.resigning;
  }

  /** Returns whether this session is the one that is sending the device's unsent actions. */
  get holdsUnsent() {
    return this.#playerGame.store?.isHeld ?? false;
  }

  /** Returns whether unsent actions would outlast a reload, which needs the browser's storage. */
  get unsentSurviveReload() {
    return this.#playerGame.store?.survivesReload ?? true;
  }

  /** Returns what cannot be shown or announced without the server, while that is away or slow. */
  get waiting() {
    return this.#playerGame.waiting;
  }

  elapsedMs() {
    return this.#clock.elapsedMs(this.race);
  }

  countdownMs() {
    return this.#clock.countdownMs();
  }

  deadlineMs() {
    return this.#clock.deadlineMs();
  }

  /** Asks for these players' boards, in place of any before. @param {string[]} players */
  follow(players) {
    this.#socket.send({ type: "follow", players });
  }

  /** Makes the player ready. This holds across reconnects, and needs no open socket. */
  ready() {
    this.#readiness.want();
  }

  unready() {
    this.#readiness.forget();
    if (this.race?.status === "lobby") this.#socket.send({ type: "unready" });
  }

  start() {
    this.#sendCommand({ type: "start" });
  }

  /** @param {string} player */
  remove(player) {
    this.#sendCommand({ type: "remove", player });
  }

  /** Lets a removed player sit again. @param {string} player */
  readmit(player) {
    this.#sendCommand({ type: "readmit", player });
  }

  /** Leaves those who are still playing a last few seconds. */
  end() {
    this.#sendCommand({ type: "end" });
  }

  /**
   * Gives up the seat in a lobby. It returns false, after "error", if the server cannot be told.
   */
  leave() {
    this.#readiness.forget();
    return this.#sendCommand({ type: "resign" });
  }

  /** Gives up the game, as soon as there is a connection. */
  resign() {
    this.#playerGame.resign();
  }

  /**
   * Plays an action on `board` at once. It returns false, after "refused", if that is not allowed.
   * @param {Action} action
   */
  act(action) {
    return this.#playerGame.act(action);
  }

  /** Plays here again after being replaced, which replaces the other connection in turn. */
  reconnect() {
    this.#socket.reopen();
    this.#changed();
  }

  close() {
    this.#closing.abort();
    this.#socket.close();
    this.#playerGame.close();
  }

  /**
   * Sends a command that is not kept for later, and returns whether it could.
   * @param {FromClient} command
   */
  #sendCommand(command) {
    if (this.#socket.send(command)) return true;
    this.#report("error", { code: "offline", message: "the server is out of reach" });
    return false;
  }

  /** @param {FromServer} message */
  #receive(message) {
    switch (message.type) {
      case "snapshot":
        this.you = message.you;
        this.wasOutOfMoves = message.out_of_moves;
        this.#setRace(message);
        this.#playerGame.onSnapshot(message);
        this.#passOn("watch", message);
        break;
      case "race":
        this.#setRace(message);
        break;
      case "progress":
        this.#setProgress(message.players);
        break;
      case "diff":
        this.#playerGame.onDiff(message);
        this.#setProgress([{ player: this.you ?? "", score: message.score, moves: message.seq }]);
        break;
      case "refused":
        this.#playerGame.onRefused(message);
        break;
      case "requeued":
        this.dispatchEvent(new Event("requeued"));
        return;
      case "board":
      case "board_diff":
        this.#passOn("watch", message);
        return;
      case "reaction":
      case "announcement":
        this.#passOn("said", message);
        return;
      case "error":
        if (message.code === "boards_hidden") this.#passOn("watch", message);
        else this.#report("error", message);
        return;
      case "pong":
        this.#clock.setElapsed(message.elapsed_ms);
        return;
      default:
        ignoreUnknown(message);
    }
    this.#playerGame.flush();
    this.#changed();
  }

  /** @param {RaceChanged | Snapshot} message */
  #setRace({ type, race, elapsed_ms, countdown_ms, deadline_ms }) {
    this.race = race;
    this.#clock.setElapsed(elapsed_ms);
    this.#clock.setCountdown(countdown_ms);
    this.#clock.setDeadline(deadline_ms);
    this.#readiness.update({ isSnapshot: type === "snapshot" });
  }

  /** @param {PlayerProgress[]} players */
  #setProgress(players) {
    this.race &&= withProgress(this.race, players);
  }

  /** @param {"refused" | "error"} event @param {ErrorDetail} detail */
  #report(event, { code, message }) {
    this.dispatchEvent(new CustomEvent(event, { detail: { code, message } }));
  }

  /** @param {"watch" | "said"} event @param {FromServer} detail */
  #passOn(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }

  #changed() {
    if (this.#closing.signal.aborted) return;
    this.#playerGame.afterChange();
    this.dispatchEvent(new Event("change"));
  }
}
