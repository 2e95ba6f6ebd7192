/** This module works out where cards may go, and where a tap should send them. */

import { foundationOf, isCell, isTableau, topOf } from "./board.js";
import { inWords, KING, rank } from "./cards.js";
import { checkMove } from "./check.js";

/** @import { Board, Game } from "../types.js" */

/** @typedef {{pile: string, count: number}} Group A group is the top cards of a pile. */

/**
 * Returns every pile that would take a group.
 * @param {Game} game @param {Board} board @param {Group} group
 */
export function legalTargets(game, board, { pile, count }) {
  return game.piles.filter(
    (to) => typeof checkMove(game, board, { type: "move", from: pile, to, count }) !== "string",
  );
}

/**
 * Returns the places worth going to, best first. One empty pile and one free cell stand for the
 * others.
 * @param {Game} game @param {Board} board @param {Group} group
 */
export function destinations(game, board, group) {
  const cards = board[group.pile];
  const legal = legalTargets(game, board, group);
  const home = legal.filter((to) => to === foundationOf(topOf(cards)));
  const builds = legal.filter((to) => isTableau(to) && board[to].length);
  const wholePile = isTableau(group.pile) && group.count === cards.length;
  const empty = wholePile ? [] : legal.filter((to) => isTableau(to) && !board[to].length);
  const cell = isCell(group.pile) ? [] : legal.filter(isCell);
  // An empty pile is worth more than a cell, so it is spent last, except on a King.
  const spaces = rank(topOf(cards)) === KING ? [empty, cell] : [cell, empty];
  return [...home, ...builds, ...spaces.flatMap((piles) => piles.slice(0, 1))];
}

/**
 * Returns why a group has no destination.
 * @param {Game} game @param {Board} board @param {Group} group
 */
export function whyNowhere(game, board, { pile, count }) {
  const lead = board[pile][board[pile].length - count];
  const alone = { ...board, [pile]: [lead] };
  const to = legalTargets(game, alone, { pile, count: 1 }).find(isTableau);
  const refusal = to && checkMove(game, board, { type: "move", from: pile, to, count });
  return refusal && typeof refusal === "string"
    ? refusal
    : `the ${inWords(lead)} has nowhere to go`;
}
