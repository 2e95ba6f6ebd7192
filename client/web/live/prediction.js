/**
 * A prediction runs the player's game ahead of the server. It keeps the last confirmed state and
 * the unanswered actions, and replays the actions on that state after every answer. It does no I/O.
 *
 * Actions are sent at once, with one exception. When auto-play meets a card that has not been seen,
 * the server may take more cards home than was predicted, and "the top card of t3" may then be
 * another card. So a later move shows at once but is sent after that answer, if it still applies.
 */

import { applyChanges, isFoundation, sources, view } from "../rules/board.js";
import { UNSEEN } from "../rules/cards.js";
import { checkMove } from "../rules/check.js";
import { advance, confirm } from "../rules/history.js";

/** @import { History } from "../rules/history.js" */
/** @import { Action, Board, Diff, Game } from "../types.js" */

/**
 * @typedef {object} Pending
 * @property {Action} action
 * @property {string} [card] This is the lowest card that a move is meant to carry.
 * @property {boolean} sent
 * @property {boolean} certain The action's outcome is known, except for the names of turned cards.
 */

/**
 * A saved prediction holds what another page needs to go on from the same actions. Browsers have
 * it in storage, so its keys must not change.
 * @typedef {{board: Board, news: GameState, pending: Pending[]}} SavedPrediction
 */

/** @typedef {Pick<Diff, "seq" | "redeals_left" | "can_undo">} GameState */

const MAX_PENDING = 500;

export class Prediction {
  #game;
  #seq;
  /** @type {History} */
  #confirmed;
  /** @type {Pending[]} */
  #pending = [];
  #refusalsToIgnore = 0;
  /** This undo or restart leads to a position that this page never saw. @type {Action | null} */
  #awaited = null;

  /** @param {Game} game @param {Board} board @param {GameState} state */
  constructor(game, board, state) {
    this.#game = game;
    this.#seq = state.seq;
    this.#confirmed = { ...positionOf(board, state), previous: null };
    /** This is the game after every pending action. @type {History} */
    this.now = this.#confirmed;
    /** This is its board as the player may see it. */
    this.board = view(board);
  }

  /**
   * Rebuilds a saved prediction, which needs `resume` before anything is sent.
   * @param {Game} game @param {SavedPrediction} saved
   */
  static restore(game, { board, news: state, pending }) {
    const prediction = new Prediction(game, board, state);
    prediction.#pending = pending;
    prediction.#replay();
    return prediction;
  }

  /** @returns {SavedPrediction} */
  save() {
    const { board, redealsLeft, canUndo } = this.#confirmed;
    const state = { seq: this.#seq, redeals_left: redealsLeft, can_undo: canUndo };
    return { board, news: state, pending: this.#pending };
  }

  get unanswered() {
    return this.#pending.length;
  }

  /** Returns whether every action has been handed out by `takeFrames`. */
  get allSent() {
    return this.#pending.every((entry) => entry.sent);
  }

  /** Returns the undo or restart whose outcome only the server knows, until it is answered. */
  get awaited() {
    return this.#awaited;
  }

  /** Plays an action, or returns why not. @param {Action} action @returns {string | null} */
  act(action) {
    if (this.#pending.length >= MAX_PENDING) return "too many moves are waiting for the server";
    /** @type {Pending} */
    const entry = { action, sent: false, certain: false };
    if (action.type === "move") {
      if (this.#awaited) return "the cards are still on their way back";
      const checked = checkMove(this.#game, this.now.board, action);
      if (typeof checked === "string") return checked;
      entry.action = { ...action, ...checked };
      entry.card = this.now.board[action.from].at(-checked.count);
    }
    const refusal = this.#predict(entry);
    if (refusal) return refusal;
    this.#pending.push(entry);
    this.board = view(this.now.board);
    return null;
  }

  /** Returns the frames to send now. Each is handed out once per connection. */
  takeFrames() {
    const frames = [];
    let certain = true;
    for (const [index, entry] of this.#pending.entries()) {
      if (!entry.sent) {
        if (!certain && entry.action.type === "move") break;
        entry.sent = true;
        frames.push({ ...entry.action, seq: this.#seq + index + 1 });
      }
      certain &&= entry.certain;
    }
    return frames;
  }

  /** @param {Diff} diff */
  accept(diff) {
    const [{ action }] = this.#pending.splice(0, 1);
    const board = applyChanges(view(this.#confirmed.board), diff.changes);
    this.#confirmed = confirm(this.#game, this.#confirmed, action, positionOf(board, diff));
    this.#seq = diff.seq;
    this.#replay();
  }

  /**
   * Drops the pending actions, and returns whether the refusal is new and did not just follow from
   * an earlier one.
   */
  refuse() {
    if (this.#refusalsToIgnore) {
      this.#refusalsToIgnore -= 1;
      return false;
    }
    this.#refusalsToIgnore = this.#pending.slice(1).filter((entry) => entry.sent).length;
    this.#pending = [];
    this.#replay();
    return true;
  }

  /**
   * Starts over from a new connection's snapshot. Returns false if the game has gone on elsewhere,
   * and then drops the pending actions.
   * @param {Board} board @param {GameState} state
   */
  resume(board, state) {
    const stored = state.seq - this.#seq;
    const continues = stored === 0 || this.#leadsTo(board, stored);
    this.#pending = continues ? this.#pending.slice(stored) : [];
    for (const entry of this.#pending) entry.sent = false;
    if (stored) this.#confirmed = { ...positionOf(board, state), previous: null };
    this.#seq = state.seq;
    this.#refusalsToIgnore = 0;
    this.#replay();
    return continues;
  }

  /** Takes back what was never sent, once the game is over. */
  dropUnsent() {
    if (this.allSent) return;
    this.#pending = this.#pending.filter((entry) => entry.sent);
    this.#replay();
  }

  /**
   * Returns whether the first `count` pending actions explain this board. Their number alone would
   * not tell them from as many made on another device.
   * @param {Board} board @param {number} count
   */
  #leadsTo(board, count) {
    if (count < 0 || count > this.#pending.length) return false;
    const pending = this.#pending.slice(0, count).map((entry) => ({ ...entry }));
    const expected = Prediction.restore(this.#game, { ...this.save(), pending });
    if (expected.awaited) return pending.every((entry) => entry.sent);
    const certain = pending.every((entry) => entry.certain);
    return Object.entries(board).every(([pile, cards]) => {
      const predicted = expected.board[pile];
      // Auto-play may have taken more cards home, which also changes what a draw turns up.
      if (!certain && (isFoundation(pile) || pile === "stock" || pile === "waste")) return true;
      const fits = certain ? cards.length === predicted.length : cards.length <= predicted.length;
      return fits && cards.every((card, index) => [card, UNSEEN].includes(predicted[index]));
    });
  }

  #replay() {
    this.now = this.#confirmed;
    this.#awaited = null;
    let dropped = 0;
    this.#pending = this.#pending.filter((entry) => {
      // An undo goes with the move that it took back, or it would take back another.
      if (entry.action.type === "undo" && dropped) {
        dropped -= 1;
        return false;
      }
      const applies = this.#predict(entry) === null || entry.sent;
      dropped = applies ? 0 : dropped + 1;
      return applies;
    });
    this.board = view(this.now.board);
  }

  /** Advances `now`, or returns why not. @param {Pending} entry */
  #predict(entry) {
    const { action, card } = entry;
    entry.certain = false;
    if (this.#awaited) return null;
    if (action.type === "move" && this.now.board[action.from].at(-(action.count ?? 1)) !== card) {
      return "that card has moved";
    }
    const next = advance(this.#game, this.now, action);
    if (typeof next === "string") return next;
    if (next) {
      const turning = sources(this.#game).some((pile) => next.board[pile].at(-1) === UNSEEN);
      entry.certain = !(turning && "auto" in action && action.auto);
      this.now = next;
    } else {
      this.#awaited = action;
    }
    return null;
  }
}

/** @param {Board} board @param {GameState} state */
const positionOf = (board, state) => ({
  board,
  redealsLeft: state.redeals_left,
  canUndo: state.can_undo,
});
