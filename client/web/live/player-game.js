/**
 * This module connects the player's predicted game to the server. It sends actions and the
 * resignation when it can, takes in the answers, and saves on this device what is still unanswered.
 */

import { namedPlayer } from "../app/api.js";
import { isWon } from "../rules/board.js";
import { underHouseRules } from "../rules/history.js";
import { Prediction } from "./prediction.js";
import { AnswerTimer } from "./slow-answers.js";
import { UnsentStore } from "./unsent.js";

/** @import { Action, Diff, FromClient, Refused, Snapshot } from "../types.js" */
/** @import { ErrorDetail, RaceSession } from "./session.js" */

/**
 * @typedef {object} GameCallbacks
 * @property {(frame: FromClient) => boolean} send It returns whether the socket was open.
 * @property {(event: "refused" | "error", detail: ErrorDetail) => void} report
 * @property {() => void} changed
 */

/** These messages say why actions that were made here will never be stored. */
export const DROPPED = {
  elsewhere: "the game went on elsewhere, so your unsent moves were dropped",
  late: "the game ended before your last moves reached the server",
};

export class PlayerGame {
  /** The prediction is null before the start, and for a spectator. @type {Prediction | null} */
  prediction = null;
  /** This is true from the player's resignation until the server has stored it. */
  resigning = false;
  /** A spectator has no store. @type {UnsentStore | null} */
  store = null;

  #session;
  #callbacks;
  #resignSent = false;
  /**
   * These actions were made while an undo was awaited, so the player has not seen their outcome.
   * They count only if the undo is answered promptly.
   * @type {Action[]}
   */
  #queued = [];
  #answerTimer;

  /**
   * Takes over the actions that an earlier page left unsent.
   * @param {RaceSession} session @param {GameCallbacks} callbacks
   */
  constructor(session, callbacks) {
    this.#session = session;
    this.#callbacks = callbacks;
    this.#answerTimer = new AnswerTimer(callbacks.changed);
    if (session.watching) return;
    const { code, game } = session;
    this.store = new UnsentStore({ player: namedPlayer() ?? "", code, game: game.id });
    const unsent = this.store.take();
    if (!unsent) return;
    this.prediction = Prediction.restore(game, unsent.prediction);
    this.resigning = unsent.resigning;
  }

  get playing() {
    const { connection, standing, game } = this.#session;
    if (this.resigning || !["open", "reconnecting"].includes(connection)) return false;
    const board = this.prediction?.board;
    return standing?.state === "playing" && board !== undefined && !isWon(game, board);
  }

  get waiting() {
    return this.#isStalled ? this.#awaited : null;
  }

  /** @param {Action} wanted */
  act(wanted) {
    if (!this.playing) return this.#refuse("not_playing", "you are not playing");
    const action = underHouseRules(this.#session.houseRules, wanted);
    if (typeof action === "string") return this.#refuse("house_rule", action);
    const awaited = this.prediction?.awaited;
    if (awaited && this.#isStalled) {
      return this.#refuse("offline", `one ${awaited.type} is already waiting for the server`);
    }
    if (awaited && action.type !== "move") {
      this.#queued.push(action);
      return true;
    }
    const refusal = this.prediction?.act(action);
    if (refusal) return this.#refuse("illegal_move", refusal);
    this.flush();
    this.#callbacks.changed();
    return true;
  }

  resign() {
    if (!this.playing) return;
    this.resigning = true;
    this.flush();
    this.#callbacks.changed();
  }

  /** Starts over from a new connection's snapshot. @param {Snapshot} snapshot */
  onSnapshot(snapshot) {
    const { board } = snapshot;
    this.#resignSent = false;
    this.#answerTimer.reset();
    if (!board || !this.prediction) {
      this.prediction = board && new Prediction(this.#session.game, board, snapshot);
      return;
    }
    const hadUnsent = this.prediction.unanswered > 0 || this.resigning;
    if (this.prediction.resume(board, snapshot) || !hadUnsent) return;
    this.resigning = false;
    this.#callbacks.report("error", { code: "dropped", message: DROPPED.elsewhere });
  }

  /** Takes in an answer, and plays the actions that were queued behind it. @param {Diff} diff */
  onDiff(diff) {
    this.prediction?.accept(diff);
    this.#answerTimer.reset();
    while (this.prediction && !this.prediction.awaited) {
      const action = this.#queued.shift();
      if (!action) return;
      this.prediction.act(action);
    }
  }

  /** @param {Refused} refusal */
  onRefused(refusal) {
    this.#queued = [];
    if (this.prediction?.refuse()) this.#callbacks.report("refused", refusal);
  }

  /** Sends what can be sent now, or drops it if the player's game is over. */
  flush() {
    const { connection, standing } = this.#session;
    const { send, report } = this.#callbacks;
    if (!this.prediction || connection !== "open") return;
    if (standing?.state !== "playing") {
      this.resigning = false;
      if (this.prediction.allSent) return;
      this.prediction.dropUnsent();
      // Auto-play may have won the game with fewer moves than were predicted.
      if (standing?.state !== "won") report("error", { code: "dropped", message: DROPPED.late });
      return;
    }
    for (const frame of this.prediction.takeFrames()) send(frame);
    if (this.resigning && !this.#resignSent && this.prediction.allSent) {
      this.#resignSent = send({ type: "resign" });
    }
  }

  /** Times the awaited answer and saves the unanswered actions, after any change to the session. */
  afterChange() {
    if (this.#isStalled) this.#queued = [];
    if (this.#awaited) this.#answerTimer.start();
    const { prediction, resigning } = this;
    const isDue = prediction && this.#mayStillAct && (prediction.unanswered || resigning);
    this.store?.save(isDue ? { prediction: prediction.save(), resigning } : null);
  }

  close() {
    this.#answerTimer.reset();
    this.store?.release();
  }

  get #isStalled() {
    return this.#answerTimer.isSlow || this.#session.connection !== "open" || !navigator.onLine;
  }

  /** @returns {"undo" | "restart" | "win" | null} */
  get #awaited() {
    const { standing, game } = this.#session;
    if (!this.prediction || !this.#mayStillAct || standing?.state !== "playing") return null;
    const { awaited, board } = this.prediction;
    if (awaited) return awaited.type === "restart" ? "restart" : "undo";
    return isWon(game, board) ? "win" : null;
  }

  get #mayStillAct() {
    return !["replaced", "closed"].includes(this.#session.connection);
  }

  /** @param {ErrorDetail["code"]} code @param {string} message */
  #refuse(code, message) {
    this.#callbacks.report("refused", { code, message });
    return false;
  }
}
