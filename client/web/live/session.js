/**
 * One browser's part in one race: the race as last heard, the player's predicted board and the
 * clock, kept right across lost connections.
 *
 * Events: "change" after anything here changed; "refused" when an action is not played, and "error"
 * for any other complaint. Those two are `CustomEvent`s whose `detail` is a `Problem`.
 * "requeued" when the other player of a quick match did not come.
 */

import { get } from "../app/api.js";
import { isWon } from "../rules/board.js";
import { Line, socketUrl } from "./line.js";
import { Prediction } from "./prediction.js";

/** @import { Action, Game } from "../rules/types.js" */
/** @import { Problem, Progress, Race, RaceNews, ServerMessage, Snapshot } from "./messages.js" */

const MOST_SEATS = 100;

/** @param {Race} race */
export function isFull(race) {
  return race.standings.length >= (race.seats ?? MOST_SEATS);
}

export class RaceSession extends EventTarget {
  /** Null until the first snapshot. A new object after every change. @type {Race | null} */
  race = null;
  /** The player's id, if signed in. @type {string | null} */
  you = null;
  /** The host has taken the player's seat away. */
  removed = false;

  #watch;
  #line;
  /** @type {Prediction | null} */
  #prediction = null;
  #wantsReady = false;
  #resigning = false;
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
    const url = socketUrl(encodeURIComponent(code));
    if (watch) url.searchParams.set("watch", "1");
    this.#line = new Line(url, {
      onMessage: (message) => this.#receive(message),
      onDown: () => this.#changed(),
      onRejected: () => this.#closeIfGone(),
    });
    document.addEventListener("visibilitychange", () => this.#tellReadiness(), {
      signal: this.#closing.signal,
    });
  }

  get connection() {
    return this.#line.state;
  }

  /** The player's own standing, if seated. */
  get standing() {
    if (this.#watch) return null;
    return this.race?.standings.find(({ player }) => player === this.you) ?? null;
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
    if (this.race?.status === "lobby") this.#line.send({ type: "unready" });
  }

  start() {
    this.#order({ type: "start" });
  }

  /** @param {string} player */
  remove(player) {
    this.#order({ type: "remove", player });
  }

  /** Lets a removed player sit again. @param {string} player */
  readmit(player) {
    this.#order({ type: "readmit", player });
  }

  /** Leaves those who are still playing a last few seconds. */
  end() {
    this.#order({ type: "end" });
  }

  /** Gives up the game, as soon as there is a connection, or the seat in a lobby. */
  resign() {
    this.#wantsReady = false;
    this.#resigning ||= this.playing;
    this.#line.send({ type: "resign" });
    this.#changed();
  }

  /** Plays an action on `board` at once. Returns false, after "refused", if it is not allowed. @param {Action} action */
  act(action) {
    if (!this.playing) {
      this.#report("refused", { code: "not_playing", message: "you are not playing" });
      return false;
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
    this.#line.reopen();
    this.#changed();
  }

  close() {
    this.#closing.abort();
    this.#line.close();
  }

  /** A host's command, which is not kept for later. @param {object} command */
  #order(command) {
    if (this.#line.send(command)) return;
    this.#report("error", { code: "offline", message: "the server is out of reach" });
  }

  /** @param {ServerMessage} message */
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
        this.#advance([{ player: this.you ?? "", score: message.score, moves: message.seq }]);
        break;
      case "refused":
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
    this.#hear(snapshot);
    // Connecting takes any free seat, unless the host has ruled that out.
    this.removed = this.#lacksSeat && !isFull(snapshot.race);
    if (!snapshot.board) this.#prediction = null;
    else if (this.#prediction) this.#prediction.resume(snapshot.board, snapshot);
    else this.#prediction = new Prediction(this.game, snapshot.board, snapshot);
    this.#tellReadiness();
    if (this.#resigning && this.standing?.state === "playing") {
      this.#flush();
      this.#line.send({ type: "resign" });
    }
  }

  get #lacksSeat() {
    return !this.#watch && this.you !== null && this.race?.status === "lobby" && !this.seated;
  }

  /** @param {RaceNews} news */
  #update(news) {
    const wasSeated = this.seated;
    this.#hear(news);
    this.removed ||= wasSeated && this.#lacksSeat;
  }

  /** @param {RaceNews} news */
  #hear({ race, elapsed_ms, countdown_ms }) {
    const at = performance.now();
    this.race = race;
    this.#clock = { elapsedMs: elapsed_ms, at };
    this.#startsAt = countdown_ms === null ? null : at + countdown_ms;
  }

  /** @param {Progress[]} players */
  #advance(players) {
    if (!this.race) return;
    const news = new Map(players.map((progress) => [progress.player, progress]));
    const standings = this.race.standings.map((standing) => {
      const { score, moves } = news.get(standing.player) ?? standing;
      return { ...standing, score: Math.max(score, standing.score), moves };
    });
    this.race = { ...this.race, standings };
  }

  #flush() {
    if (!this.#prediction || this.connection !== "open") return;
    if (this.standing?.state !== "playing") this.#prediction.dropUnsent();
    for (const frame of this.#prediction.takeFrames()) this.#line.send(frame);
  }

  /** A race must not start while its player is in another app, sending the link. */
  #tellReadiness() {
    if (!this.#wantsReady || this.removed || this.race?.status !== "lobby") return;
    this.#line.send({ type: document.hidden ? "unready" : "ready" });
  }

  /** A page cannot see why a handshake failed, so it asks whether the race is still there. */
  async #closeIfGone() {
    const problem = await get(`races/${this.code}`).then(
      () => null,
      (error) => error,
    );
    // A proxy with no server behind it may answer 404 too, but not with one of our codes.
    if (!problem?.code || ![403, 404].includes(problem.status)) return;
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    this.#line.close(problem.code === "banned" ? "signed_out" : "closed");
    this.#report("error", problem);
    this.#changed();
  }

  /** @param {"refused" | "error"} type @param {Problem} problem */
  #report(type, { code, message }) {
    this.dispatchEvent(new CustomEvent(type, { detail: { code, message } }));
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
