/** @import { Board } from "../types.js" */

/**
 * A line is a row of moves to step through: the game as played, or a solution that branches off it.
 * @typedef {object} Line
 * @property {LineMove[]} moves
 * @property {Board[]} boards They are the first board, and then the board after each move.
 * @property {Branch} [branch]
 */

/**
 * @typedef {{number: number, text: string, cards: string[], spent_ms?: number, undone?: boolean}}
 *   LineMove
 */

/**
 * @typedef {object} Branch
 * @property {number} from The solution starts after this move of the game.
 * @property {string} title
 * @property {string} text It is the solution in notation.
 */

const STEP_MS = 700;

/** The cursor is the move that a review shows. It dispatches "change". */
export class Cursor extends EventTarget {
  /** This many moves of the line have been made. */
  move = 0;
  /** @type {ReturnType<typeof setInterval> | null} */
  #timer = null;

  /** @param {Line} played */
  constructor(played) {
    super();
    this.played = played;
    this.line = played;
  }

  get playing() {
    return this.#timer !== null;
  }

  get board() {
    return this.line.boards[this.move];
  }

  /** Returns the move that led to the board. @returns {LineMove | undefined} */
  get lastMove() {
    return this.line.moves[this.move - 1];
  }

  /** Returns the move of the game itself that is shown, or that a solution starts from. */
  get playedMove() {
    return this.line.branch?.from ?? this.move;
  }

  /** @param {number} move A move beyond either end stands for that end. @param {Line} [line] */
  goTo(move, line = this.line) {
    this.line = line;
    this.move = Math.max(0, Math.min(Math.trunc(move) || 0, line.moves.length));
    this.pause();
  }

  /** @param {1 | -1} by */
  step(by) {
    this.goTo(this.move + by);
  }

  play() {
    if (this.move === this.line.moves.length) this.move = 0;
    clearInterval(this.#timer ?? undefined);
    this.#timer = setInterval(() => this.#advance(), STEP_MS);
    this.dispatchEvent(new Event("change"));
  }

  pause() {
    clearInterval(this.#timer ?? undefined);
    this.#timer = null;
    this.dispatchEvent(new Event("change"));
  }

  #advance() {
    if (this.move + 1 >= this.line.moves.length) return this.step(1);
    this.move += 1;
    this.dispatchEvent(new Event("change"));
  }
}
