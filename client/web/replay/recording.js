import { get } from "../app/api.js";
import { applyChanges } from "../rules/board.js";

/** @import { Board, Step } from "../types.js" */

/**
 * A recording is one player's game, with the board after each move. Its boards share unchanged
 * piles.
 */
export class Recording {
  /** @param {Board} board @param {Step[]} steps */
  constructor(board, steps) {
    this.times = steps.map((step) => step.at_ms);
    this.boards = boardsOf(board, steps);
  }

  /** @param {string} code @param {string} player */
  static async load(code, player) {
    const { board, steps } = await get("races/{code}/replay/{id}", { code, id: player });
    return new Recording(board, steps);
  }
}

/**
 * Returns the first board, and then the board after each step.
 * @param {Board} first @param {Pick<Step, "changes">[]} steps
 */
export function boardsOf(first, steps) {
  const boards = [first];
  for (const [index, { changes }] of steps.entries()) {
    boards.push(applyChanges(boards[index], changes));
  }
  return boards;
}
