/**
 * This module plays moves and draws, as pure functions. An unseen card that turns up stays "??"
 * until the server names it.
 */

import { foundationOf, sources, topOf } from "./board.js";
import { faceDown, faceUp, isFaceUp, isRed } from "./cards.js";
import { checkMove, wantedOn } from "./check.js";

/** @import { Board, Draw, Game, Move } from "../types.js" */

/** @typedef {{board: Board, redealsLeft: number | null}} Position */

/**
 * Returns the next position, or why the action is refused.
 * @param {Game} game @param {Position} position @param {Move | Draw} action
 * @returns {Position | string}
 */
export function play(game, position, action) {
  const board = { ...position.board };
  let { redealsLeft } = position;
  if (action.type === "move") {
    const checked = checkMove(game, board, action);
    if (typeof checked === "string") return checked;
    carry(board, action.from, checked.to, checked.count);
  } else if (!game.draw) {
    return `${game.name} has no stock to draw from`;
  } else if (board.stock.length) {
    board.waste = [...board.waste, ...board.stock.slice(-game.draw).reverse().map(faceUp)];
    board.stock = board.stock.slice(0, -game.draw);
  } else if (!board.waste.length) {
    return "the stock and the waste are both empty";
  } else if (redealsLeft === 0) {
    return "the stock is empty and no redeal is left";
  } else {
    board.stock = board.waste.map(faceDown).reverse();
    board.waste = [];
    if (redealsLeft !== null) redealsLeft -= 1;
  }
  if (action.auto) autoPlay(game, board);
  return { board, redealsLeft };
}

/**
 * Returns whether a pile's top card is the next on its foundation.
 * @param {Board} board @param {string} pile
 */
export function canGoHome(board, pile) {
  const card = board[pile].at(-1);
  return card !== undefined && isFaceUp(card) && card === wantedOn(board, foundationOf(card));
}

/** @param {Board} board @param {string} from @param {string} to @param {number} count */
function carry(board, from, to, count) {
  board[to] = [...board[to], ...board[from].slice(-count)];
  const rest = board[from].slice(0, -count);
  if (rest.length) rest[rest.length - 1] = faceUp(topOf(rest));
  board[from] = rest;
}

/** @param {Game} game @param {Board} board */
function autoPlay(game, board) {
  const safeSource = () =>
    sources(game).find((pile) => canGoHome(board, pile) && isSafe(game, board, pile));
  for (let pile = safeSource(); pile; pile = safeSource()) {
    carry(board, pile, foundationOf(topOf(board[pile])), 1);
  }
}

/** @param {Game} game @param {Board} board @param {string} pile */
function isSafe(game, board, pile) {
  if (pile === "waste" && !game.auto_from_waste) return false;
  const card = topOf(board[pile]);
  const place = board[foundationOf(card)].length + 1;
  if (place <= game.auto_always_up_to) return true;
  const otherColour = isRed(card) ? ["fc", "fs"] : ["fd", "fh"];
  return (
    place >= game.auto_guarded_from && otherColour.every((name) => board[name].length >= place - 1)
  );
}
