/**
 * A history is a game in play: a position and those before it, as far back as this page has seen
 * them.
 */

import { mapCards } from "./board.js";
import { faceDown, isFaceUp, UNSEEN } from "./cards.js";
import { play } from "./moves.js";

/** @import { Position } from "./moves.js" */
/** @import { Action, Board, Game, HouseRules } from "../types.js" */

/**
 * After a reload `canUndo` may hold without a `previous`: only the server knows what lies there.
 * @typedef {Position & {canUndo: boolean, previous: History | null}} History
 */

/**
 * Returns an action as the server will play it, or why it is forbidden.
 * @param {HouseRules} rules @param {Action} action
 * @returns {Action | string}
 */
export function underHouseRules(rules, action) {
  if (action.type === "undo" || action.type === "restart")
    return rules[action.type] ? action : `this race is played without ${action.type}`;
  return rules.auto ? action : { ...action, auto: false };
}

/**
 * Returns the game after an action, or why the action is refused, or null if only the server can
 * tell.
 * @param {Game} game
 * @param {History} now
 * @param {Action} action
 * @returns {History | string | null}
 */
export function advance(game, now, action) {
  if (action.type === "undo") return now.canUndo ? now.previous : "there is nothing to undo";
  if (action.type === "restart") {
    let first = now;
    while (first.previous) first = first.previous;
    return first.canUndo ? null : first;
  }
  const next = play(game, now, action);
  return typeof next === "string" ? next : { ...next, canUndo: true, previous: now };
}

/**
 * Returns the game as the server says it is after an action, with the past and the face-down cards
 * that are known here.
 * @param {Game} game
 * @param {History} before
 * @param {Action} action
 * @param {Position & {canUndo: boolean}} fromServer
 * @returns {History}
 */
export function confirm(game, before, action, fromServer) {
  const expected = advance(game, before, action);
  if (expected === null || typeof expected === "string") return { ...fromServer, previous: null };
  if (expected.previous === before) rememberTurned(game, before, action, fromServer.board);
  const board = mapCards(fromServer.board, (card, pile, index) =>
    card === UNSEEN ? faceDown(expected.board[pile][index] ?? UNSEEN) : card,
  );
  return { ...fromServer, board, previous: expected.previous };
}

/**
 * Writes the cards that a move or draw turned up into earlier positions, so that they are still
 * known after an undo or a restart.
 * @param {Game} game @param {History} before @param {Action} action @param {Board} after
 */
function rememberTurned(game, before, action, after) {
  /** @param {string} pile @param {number} index @param {string | undefined} card */
  function remember(pile, index, card) {
    if (!card || !isFaceUp(card) || before.board[pile][index] !== UNSEEN) return;
    for (let past = /** @type {History | null} */ (before); past; past = past.previous) {
      if (past.board[pile][index] === UNSEEN) past.board[pile][index] = faceDown(card);
    }
  }

  for (const pile of game.piles) remember(pile, after[pile].length - 1, after[pile].at(-1));
  if (action.type === "draw") {
    const { stock, waste } = before.board;
    for (const [drawn, card] of after.waste.slice(waste.length).entries()) {
      remember("stock", stock.length - 1 - drawn, card);
    }
  }
}
