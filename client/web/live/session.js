/**
 * One browser's part in one race: the race as last heard, the player's predicted board and the
 * clock, kept right across lost connections. What the server has yet to store outlasts the page.
 *
 * Events: "change" after anything here changed; "refused" when an action is not played, and "error"
 * for any other complaint. Those two are `CustomEvent`s whose `detail` is a `ErrorDetail`.
 * "requeued" when the other player of a quick match did not come.
 */

import { namedPlayer, probe } from "../app/api.js";
import { isWon } from "../rules/board.js";
import { Prediction } from "./prediction.js";
import { ReconnectingSocket } from "./reconnecting-socket.js";
import { AnswerTimer } from "./slow-answers.js";
import { UnsentStore } from "./unsent.js";

/** @import { Action, Board, FromClient, FromServer, Game, PlayerProgress, RaceChanged, RaceView, Snapshot } from "../types.js" */

const MAX_SEATS = 100;

/** Why actions that were made here will never be stored. */
export const DROPPED = {
  elsewhere: "the game went on elsewhere, so your unsent moves were dropped",
  late: "the game ended before your last moves reached the server",
};

/**
 * Whether there is no seat left to take. Those of last round's players are kept for them.
 * @param {RaceView} race @param {string | null} [you]
 */
export function isFull(race, you) {
  const keptForOthers = race.missing.filter(({ id }) => id !== you).length;
  return race.standings.length + keptForOthers >= (race.seats ?? MAX_SEATS);
}

export class RaceSession extends EventTarget {
  /** Null until the first snapshot. A new object after every change. @type {RaceView | null} */
  race = null;
  /** The player's id, if signed in. @type {string | null} */
  you = null;

  #watch;
  #socket;
  /** @type {Prediction | null} */
  #prediction = null;
  #wantsReady = false;
  #resigning = false;
  #resignSent = false;
  /** @type {UnsentStore | null} */
  #store = null;
  /**
   * Actions made while an undo is awaited, so unseen. They count only if it is answered promptly.
   * @type {Action[]}
   */
  #queued = [];
  #answerTimer = new AnswerTimer(() => this.#changed());
  /** The server's clock when last heard, and `performance.now()` then. */
  #clock = { elapsedMs: 0, at: 0 };
  /** @type {number | null} */
  #startsAt = null;
  #closing = new AbortController();

  /**
   * Connects at once, which takes a free seat unless `watch` is set.
   * @param {string} code @param {Game} game @param {{watch?: boolean}} [options]
   */
  constructor(code, game, { watch = false } = {}) {
    super();
    this.code = code;
    this.game = game;
    this.#watch = watch;
    const path = encodeURIComponent(code);
    const address = {
      socket: watch ? `${path}?watch=1` : path,
      probe: () => probe("races/{code}", { code }),
    };
    this.#socket = new ReconnectingSocket(address, {
      onMessage: (message) => this.#receive(message),
      onDown: () => this.#changed(),
      onRefused: ({ code = "", message }) => {
        this.#report("error", { code, message });
        this.#changed();
      },
    });
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#tellReadiness(), { signal });
    addEventListener("pagehide", () => this.#store?.release(), { signal });
    addEventListener("pageshow", () => this.#store?.take(), { signal });
    if (!watch) this.#restoreUnsent();
  }

  get connection() {
    return this.#socket.state;
  }

  /** The player's own standing, if seated. */
  get standing() {
    if (this.#watch) return null;
    return this.race?.standings.find(({ player }) => player === this.you) ?? null;
  }

  /** The host has taken the player's seat away, for the rest of the series. Only a lobby tells. */
  get removed() {
    return this.race?.removed.some(({ id }) => id === this.you) ?? false;
  }

  get seated() {
    return this.standing !== null;
  }

  /** Whether `act` takes actions. It does while reconnecting, and sends them later. */
  get playing() {
    if (this.#resigning || !["open", "reconnecting"].includes(this.connection)) return false;
    const { board } = this;
    return this.standing?.state === "playing" && board !== null && !isWon(this.game, board);
  }

  /** The board after every action so far, answered or not. Null before the start and for spectators. */
  get board() {
    return this.#prediction?.board ?? null;
  }

  /** The same with its past, its redeals and the face-down cards that have been seen. */
  get history() {
    return this.#prediction?.now ?? null;
  }

  /** How many actions the server has yet to answer. */
  get unanswered() {
    return this.#prediction?.unanswered ?? 0;
  }

  /** The player has resigned, and the server has yet to store that. */
  get resigning() {
    return this.#resigning;
  }

  /** Whether this session is the one that is sending the device's unsent actions. */
  get holdsUnsent() {
    return this.#store?.isHeld ?? false;
  }

  /** Whether unsent actions would outlast a reload, which needs the browser's storage. */
  get unsentSurviveReload() {
    return this.#store?.survivesReload ?? true;
  }

  /** What cannot be shown or announced without the server, while that is away or slow. */
  get waiting() {
    return this.#isStalled ? this.#awaited : null;
  }

  /** The race's clock. It runs for as long as anyone is playing. */
  elapsedMs() {
    const { elapsedMs, at } = this.#clock;
    if (this.race?.status !== "running") return elapsedMs;
    return Math.min(elapsedMs + performance.now() - at, this.race.ends_ms);
  }

  /** The time left until the start; null outside the countdown. */
  countdownMs() {
    return this.#startsAt === null ? null : Math.max(0, this.#startsAt - performance.now());
  }

  /** Holds across reconnects, and may be called before the socket is open. */
  ready() {
    this.#wantsReady = true;
    this.#tellReadiness();
  }

  unready() {
    this.#wantsReady = false;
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

  /** Gives up the seat in a lobby. Returns false, after "error", if the server cannot be told. */
  leave() {
    this.#wantsReady = false;
    return this.#sendCommand({ type: "resign" });
  }

  /** Gives up the game, as soon as there is a connection. */
  resign() {
    if (!this.playing) return;
    this.#resigning = true;
    this.#flush();
    this.#changed();
  }

  /** Plays an action on `board` at once. Returns false, after "refused", if it is not allowed. @param {Action} action */
  act(action) {
    if (!this.playing) {
      this.#report("refused", { code: "not_playing", message: "you are not playing" });
      return false;
    }
    const awaited = this.#prediction?.awaited;
    if (awaited && this.#isStalled) {
      const message = `one ${awaited.type} is already waiting for the server`;
      this.#report("refused", { code: "offline", message });
      return false;
    }
    if (awaited && action.type !== "move") {
      this.#queued.push(action);
      return true;
    }
    const message = this.#prediction?.act(action);
    if (message) {
      this.#report("refused", { code: "illegal_move", message });
      return false;
    }
    this.#flush();
    this.#changed();
    return true;
  }

  /** When "replaced": plays here again, replacing the other connection in turn. */
  reconnect() {
    this.#socket.reopen();
    this.#changed();
  }

  close() {
    this.#closing.abort();
    this.#socket.close();
    this.#answerTimer.reset();
    this.#store?.release();
  }

  get #isStalled() {
    return this.#answerTimer.isSlow || this.connection !== "open" || !navigator.onLine;
  }

  /** @returns {"undo" | "restart" | "win" | null} */
  get #awaited() {
    if (!this.#prediction || !this.#mayStillAct || this.standing?.state !== "playing") return null;
    const { awaited, board } = this.#prediction;
    if (awaited) return awaited.type === "restart" ? "restart" : "undo";
    return isWon(this.game, board) ? "win" : null;
  }

  get #mayStillAct() {
    return this.connection !== "replaced" && this.connection !== "closed";
  }

  #restoreUnsent() {
    const race = { player: namedPlayer() ?? "", code: this.code, game: this.game.id };
    this.#store = new UnsentStore(race);
    const unsent = this.#store.take();
    if (!unsent) return;
    this.#prediction = Prediction.restore(this.game, unsent.prediction);
    this.#resigning = unsent.resigning;
  }

  #saveUnsent() {
    const prediction = this.#prediction;
    const isDue = prediction && this.#mayStillAct && (prediction.unanswered || this.#resigning);
    this.#store?.save(isDue ? { prediction: prediction.save(), resigning: this.#resigning } : null);
  }

  /** Sends a command that is not kept for later, and returns whether it could. @param {FromClient} command */
  #sendCommand(command) {
    if (this.#socket.send(command)) return true;
    this.#report("error", { code: "offline", message: "the server is out of reach" });
    return false;
  }

  /** @param {FromServer} message */
  #receive(message) {
    switch (message.type) {
      case "snapshot":
        this.#resume(message);
        break;
      case "race":
        this.#update(message);
        break;
      case "requeued":
        this.dispatchEvent(new Event("requeued"));
        return;
      case "progress":
        this.#advance(message.players);
        break;
      case "diff":
        this.#prediction?.accept(message);
        this.#playQueued();
        this.#advance([{ player: this.you ?? "", score: message.score, moves: message.seq }]);
        break;
      case "refused":
        this.#queued = [];
        if (this.#prediction?.refuse()) this.#report("refused", message);
        break;
      case "error":
        this.#report("error", message);
        return;
      case "pong":
        this.#clock = { elapsedMs: message.elapsed_ms, at: performance.now() };
        return;
    }
    this.#flush();
    this.#changed();
  }

  /** @param {Snapshot} snapshot */
  #resume(snapshot) {
    this.you = snapshot.you;
    this.#setRace(snapshot);
    if (!snapshot.board) this.#prediction = null;
    else if (this.#prediction) this.#resumeGame(this.#prediction, snapshot.board, snapshot);
    else this.#prediction = new Prediction(this.game, snapshot.board, snapshot);
    this.#tellReadiness();
    this.#resignSent = false;
    this.#answerTimer.reset();
  }

  /** @param {Prediction} prediction @param {Board} board @param {Snapshot} snapshot */
  #resumeGame(prediction, board, snapshot) {
    const hadUnsent = prediction.unanswered > 0 || this.#resigning;
    if (prediction.resume(board, snapshot) || !hadUnsent) return;
    this.#resigning = false;
    this.#report("error", { code: "dropped", message: DROPPED.elsewhere });
  }

  /** After an answer, which shows that the server is there. */
  #playQueued() {
    this.#answerTimer.reset();
    while (this.#prediction && !this.#prediction.awaited) {
      const action = this.#queued.shift();
      if (!action) return;
      this.#prediction.act(action);
    }
  }

  /** Whether `ready` would take a seat. */
  get #maySit() {
    if (this.#watch || !this.you || !this.race || this.seated) return false;
    return !this.removed && !isFull(this.race, this.you);
  }

  /** @param {RaceChanged | Snapshot} update */
  #update(update) {
    const couldSit = this.#maySit;
    this.#setRace(update);
    if (this.#maySit && !couldSit) this.#tellReadiness();
  }

  /** @param {RaceChanged | Snapshot} update */
  #setRace({ race, elapsed_ms, countdown_ms }) {
    const at = performance.now();
    this.race = race;
    if (this.removed) this.#wantsReady = false;
    this.#clock = { elapsedMs: elapsed_ms, at };
    this.#startsAt = countdown_ms === null ? null : at + countdown_ms;
  }

  /** @param {PlayerProgress[]} players */
  #advance(players) {
    if (!this.race) return;
    const update = new Map(players.map((progress) => [progress.player, progress]));
    const standings = this.race.standings.map((standing) => {
      const { score, moves } = update.get(standing.player) ?? standing;
      return { ...standing, score: Math.max(score, standing.score), moves };
    });
    this.race = { ...this.race, standings };
  }

  #flush() {
    if (!this.#prediction || this.connection !== "open") return;
    if (this.standing?.state !== "playing") {
      this.#resigning = false;
      if (this.#prediction.allSent) return;
      this.#prediction.dropUnsent();
      // Auto-play may have won the game with fewer moves than were predicted.
      if (this.standing?.state === "won") return;
      this.#report("error", { code: "dropped", message: DROPPED.late });
      return;
    }
    for (const frame of this.#prediction.takeFrames()) this.#socket.send(frame);
    if (this.#resigning && !this.#resignSent && this.#prediction.allSent) {
      this.#resignSent = this.#socket.send({ type: "resign" });
    }
  }

  /** A race must not start while its player is in another app, sending the link. */
  #tellReadiness() {
    if (!this.#wantsReady || this.race?.status !== "lobby") return;
    if (!this.seated && (document.hidden || !this.#maySit)) return;
    this.#socket.send({ type: document.hidden ? "unready" : "ready" });
  }

  /** @param {"refused" | "error"} type @param {{code: string, message: string}} detail */
  #report(type, { code, message }) {
    this.dispatchEvent(new CustomEvent(type, { detail: { code, message } }));
  }

  #changed() {
    if (this.#closing.signal.aborted) return;
    if (this.#isStalled) this.#queued = [];
    if (this.#awaited) this.#answerTimer.start();
    this.#saveUnsent();
    this.dispatchEvent(new Event("change"));
  }
}
