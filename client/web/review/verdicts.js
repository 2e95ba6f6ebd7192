/** This module reads the solver's verdicts on a game. It uses no DOM. */

/** @import { Stretch } from "../types.js" */

/** @param {Stretch[] | null} stretches @param {number} move */
export function stretchAt(stretches, move) {
  return stretches?.find(({ first, last }) => first <= move && move <= last);
}

/**
 * Returns the move from which to show a win: this one, or if the game was lost by then, the last
 * before that.
 * @param {Stretch[] | null} stretches @param {number} move
 */
export function lastChance(stretches, move) {
  const stretch = stretchAt(stretches, move);
  return stretch?.verdict === "lost" ? Math.max(0, stretch.first - 1) : move;
}

/** Names a position in a sentence. @param {number} move */
export const positionName = (move) => (move ? `move ${move}` : "the deal");

/** @param {{first: number, last: number}} span */
export function spanName({ first, last }) {
  if (first === last) return positionName(first);
  return first ? `moves ${first}–${last}` : `the deal to move ${last}`;
}
