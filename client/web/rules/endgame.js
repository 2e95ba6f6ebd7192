/**
 * This module works out whether a game is as good as won, or has run out of moves. It never guesses
 * at an unseen card.
 */

import { cardsHome, foundationOf, isTableau, isWon, sources, topOf } from "./board.js";
import { rank, UNSEEN } from "./cards.js";
import { runLength } from "./check.js";
import { destinations } from "./destinations.js";
import { canGoHome, play } from "./moves.js";

/** @import { Position } from "./moves.js" */
/** @import { Board, Draw, Game, Move } from "../types.js" */

/** A longer finish would exceed the burst of actions that the server takes without delay. */
const MAX_FINISH = 110;
const MAX_POSITIONS = 120;
const MOVES_PER_SLICE = 10;

/**
 * Returns the actions that win with nothing but draws and moves to the foundations, or null.
 * @param {Game} game @param {Position} start
 * @returns {(Move | Draw)[] | null}
 */
export function finishingMoves(game, start) {
  if (Object.values(start.board).some((cards) => cards.includes(UNSEEN))) return null;
  const moves = [];
  let position = start;
  while (!isWon(game, position.board)) {
    const action = nextHome(game, position.board) ?? { type: "draw", auto: true };
    const next = play(game, position, action);
    if (typeof next === "string" || moves.length === MAX_FINISH) return null;
    moves.push(action);
    position = next;
  }
  return moves;
}

/**
 * Returns "none" if nothing can be played, "futile" if all that can be played goes round in
 * circles, and otherwise "open", which does not promise a win. It yields now and then, so that
 * the caller can let a frame be drawn.
 * @param {Game} game
 * @param {Position} start
 * @returns {Generator<void, "none" | "futile" | "open">}
 */
export function* searchMovesLeft(game, start) {
  if (isWon(game, start.board)) return "open";
  const reached = new Map([[fingerprint(start), start]]);
  let tried = 0;
  for (const position of reached.values()) {
    if (sources(game).some((pile) => position.board[pile].at(-1) === UNSEEN)) return "open";
    for (const action of actions(game, position.board)) {
      const next = play(game, position, action);
      if (typeof next === "string") continue;
      if (cardsHome(next.board) > cardsHome(start.board)) return "open";
      reached.set(fingerprint(next), next);
      if (++tried % MOVES_PER_SLICE === 0) yield;
    }
    if (reached.size > MAX_POSITIONS) return "open";
  }
  return reached.size === 1 ? "none" : "futile";
}

/** Runs `searchMovesLeft` to its end. @param {Game} game @param {Position} start */
export function movesLeft(game, start) {
  const search = searchMovesLeft(game, start);
  let step = search.next();
  while (!step.done) step = search.next();
  return step.value;
}

/**
 * Returns the move of the lowest card that can go home.
 * @param {Game} game
 * @param {Board} board
 * @returns {Move | null}
 */
function nextHome(game, board) {
  const [from] = sources(game)
    .filter((pile) => canGoHome(board, pile))
    .sort((a, b) => rank(topOf(board[a])) - rank(topOf(board[b])));
  if (!from) return null;
  return { type: "move", from, to: foundationOf(topOf(board[from])), count: 1, auto: true };
}

/** @param {Game} game @param {Board} board @returns {Generator<Move | Draw>} */
function* actions(game, board) {
  for (const pile of sources(game).filter((name) => board[name].length)) {
    const longest = isTableau(pile) ? runLength(game, board[pile]) : 1;
    for (let count = 1; count <= longest; count += 1) {
      for (const to of destinations(game, board, { pile, count })) {
        yield { type: "move", from: pile, to, count };
      }
    }
  }
  yield { type: "draw" };
}

/**
 * Returns a key that is equal for positions that differ only in the order of their piles or cells.
 * @param {Position} position
 */
function fingerprint({ board, redealsLeft }) {
  const piles = Object.entries(board).map(([pile, cards]) => pile[0] + cards.join(""));
  return `${redealsLeft} ${piles.sort()}`;
}
