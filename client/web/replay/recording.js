import { get } from "../app/api.js";
import { applyChanges } from "../rules/board.js";

/** @import { Step } from "../app/types.js" */
/** @import { Board } from "../rules/types.js" */

/** One player's game, with the board after each move. Unchanged piles are shared between boards. */
export class Recording {
  /** @param {Board} board @param {Step[]} steps */
  constructor(board, steps) {
    this.times = steps.map((step) => step.at_ms);
    this.boards = [board];
    for (const [index, { changes }] of steps.entries()) {
      this.boards.push(applyChanges(this.boards[index], changes));
    }
  }

  /** @param {string} code @param {string} player */
  static async load(code, player) {
    const { board, steps } = await get(`races/${code}/replay/${player}`);
    return new Recording(board, steps);
  }
}
