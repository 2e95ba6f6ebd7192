/** A guided game stands in for a race's session at the table. It needs no server. */

import { isCell, isWon, view } from "../rules/board.js";
import { checkMove } from "../rules/check.js";
import { advance } from "../rules/history.js";
import { describeHint } from "../table/words.js";
import { LESSONS } from "./lessons.js";
import { openingBoard } from "./positions.js";

/** @import { History } from "../rules/history.js" */
/** @import { Action, Draw, Game, Move } from "../types.js" */

/** It dispatches "change" and "refused", as a `RaceSession` does. */
export class GuidedGame extends EventTarget {
  stepsDone = 0;
  waiting = null;

  /** @param {Game} game */
  constructor(game) {
    super();
    this.game = game;
    this.steps = LESSONS[game.id];
    /** @type {History} */
    this.history = {
      board: openingBoard(game),
      redealsLeft: game.redeals,
      canUndo: false,
      previous: null,
    };
  }

  /** Returns the step to make now. After the last one, the player may make any move. */
  get step() {
    return this.steps.at(this.stepsDone);
  }

  get board() {
    return view(this.history.board);
  }

  get playing() {
    return !isWon(this.game, this.history.board);
  }

  get standing() {
    return { state: this.playing ? "playing" : "won" };
  }

  /** Undo, restart and auto-play would all leave the lesson's path, so they come after it. */
  get houseRules() {
    const isFree = !this.step;
    return { undo: isFree, restart: isFree, auto: isFree };
  }

  /** @param {Action} action */
  act(action) {
    const next = this.step ? this.#afterStep(this.step.action, action) : this.#after(action);
    if (typeof next === "string") {
      this.dispatchEvent(new CustomEvent("refused", { detail: { message: next } }));
      return false;
    }
    if (this.step) this.stepsDone += 1;
    this.history = next;
    this.dispatchEvent(new Event("change"));
    return true;
  }

  /** @param {Action} action */
  #after(action) {
    return advance(this.game, this.history, action) ?? this.history;
  }

  /** A move against the rules is refused in the rules' own words. @param {Move | Draw} wanted @param {Action} action */
  #afterStep(wanted, action) {
    const tried = action.type === "move" ? checkMove(this.game, this.board, action) : null;
    if (typeof tried === "string") return tried;
    const isSame =
      action.type === "move" && wanted.type === "move"
        ? action.from === wanted.from &&
          tried?.count === wanted.count &&
          (tried?.to === wanted.to || [tried?.to ?? "", wanted.to].every(isCell))
        : action.type === wanted.type;
    if (!isSame) return `that can wait. First, ${this.#inWords(wanted)}`;
    const next = this.#after(wanted);
    return typeof next === "string" ? next : { ...next, canUndo: false, previous: null };
  }

  /** @param {Move | Draw} action */
  #inWords(action) {
    if (action.type === "draw") return "tap the stock";
    return `move the ${describeHint(this.board, { ...action, count: action.count ?? 1 })}`;
  }
}
