/**
 * This module tells the kinds of pile apart, and reads and changes a board as the protocol shows
 * it.
 */

import { isFaceUp, suit, UNSEEN } from "./cards.js";

/** @import { Board, Change, Game } from "../types.js" */

export const FOUNDATIONS = ["fc", "fd", "fh", "fs"];

/** @param {string} pile */
export const isTableau = (pile) => pile[0] === "t";

/** @param {string} pile */
export const isCell = (pile) => pile[0] === "c";

/** @param {string} pile */
export const isFoundation = (pile) => pile[0] === "f";

/** @param {string} card */
export const foundationOf = (card) => `f${suit(card).toLowerCase()}`;

/** @param {string} foundation */
export const suitOf = (foundation) => foundation[1].toUpperCase();

/**
 * Returns the piles that a card can be played from, in the order of auto-play.
 * @param {Game} game
 */
export const sources = (game) =>
  game.piles.filter((pile) => pile !== "stock" && !isFoundation(pile));

/** @param {string[]} cards The pile must not be empty. */
export const topOf = (cards) => cards[cards.length - 1];

/** @param {Board} board */
export const cardsHome = (board) => FOUNDATIONS.reduce((sum, pile) => sum + board[pile].length, 0);

/** @param {Game} game @param {Board} board */
export const isWon = (game, board) => cardsHome(board) === game.cards;

/**
 * @param {Board} board
 * @param {(card: string, pile: string, index: number) => string} replace
 * @returns {Board}
 */
export function mapCards(board, replace) {
  return Object.fromEntries(
    Object.entries(board).map(([pile, cards]) => [
      pile,
      cards.map((card, index) => replace(card, pile, index)),
    ]),
  );
}

/** Returns the board with every face-down card as "??", remembered or not. @param {Board} board */
export const view = (board) => mapCards(board, (card) => (isFaceUp(card) ? card : UNSEEN));

/**
 * Returns the board after a diff, or after a step of a replay.
 * @param {Board} board @param {Change[]} changes
 */
export function applyChanges(board, changes) {
  const after = { ...board };
  for (const { pile, keep, add } of changes) after[pile] = [...board[pile].slice(0, keep), ...add];
  return after;
}
