/**
 * This module checks whether a move is legal. It gives its reasons in the same words as the
 * server's engine.
 */

import { counted } from "../ui/format.js";
import { foundationOf, isCell, isFoundation, isTableau, suitOf, topOf } from "./board.js";
import { inWords, isFaceUp, isRed, KING, RANKS, rank, suit, suitInWords } from "./cards.js";

/** @import { Board, Game, Move } from "../types.js" */

/**
 * Returns the pile that the move lands on and how many cards it carries, or why it is refused.
 * @param {Game} game @param {Board} board @param {Move} move
 * @returns {{to: string, count: number} | string}
 */
export function checkMove(game, board, move) {
  const badSource = sourceFault(game, board, move);
  if (badSource) return badSource;

  const cards = board[move.from];
  const card = topOf(cards);
  let to = move.to === "f" ? foundationOf(card) : move.to;
  if (to === "c") {
    const free = game.piles.find((pile) => isCell(pile) && !board[pile].length);
    if (!free) return game.cells ? "no cell is free" : `${game.name} has no cells`;
    to = free;
  }
  if (!game.piles.includes(to)) return noSuchPile(game, to);
  if (to === move.from) return "the card is already on that pile";
  if (isTableau(to)) {
    return checkGroup(game, board, isTableau(move.from) ? cards : [card], to, move.count);
  }
  if (!isCell(to) && !isFoundation(to)) return `nothing is played onto the ${to}`;
  if ((move.count ?? 1) !== 1) return "foundations and cells take one card at a time";
  if (isCell(to)) return board[to].length ? `${to} already holds a card` : { to, count: 1 };
  if (suit(card) !== suitOf(to)) return `that foundation takes only ${suitInWords(suitOf(to))}`;
  const wanted = wantedOn(board, to);
  return card === wanted ? { to, count: 1 } : `the foundation needs the ${inWords(wanted)} next`;
}

/** @param {Board} board @param {string} foundation */
export const wantedOn = (board, foundation) =>
  RANKS[board[foundation].length % KING] + suitOf(foundation);

/**
 * Returns how many top cards are face up and in sequence.
 * @param {Game} game @param {string[]} cards
 */
export function runLength(game, cards) {
  let run = 1;
  while (run < cards.length) {
    const below = cards[cards.length - run - 1];
    if (!isFaceUp(below) || !buildsOn(game, cards[cards.length - run], below)) break;
    run += 1;
  }
  return run;
}

/**
 * Returns why the top cards of a pile cannot move together, or null if they can.
 * @param {Game} game @param {string[]} cards @param {number} count
 */
export function groupFault(game, cards, count) {
  if (!cards.slice(-count).every(isFaceUp)) return "a face-down card cannot move";
  return count > runLength(game, cards) ? `those ${count} cards are not in sequence` : null;
}

/** @param {Game} game @param {Board} board @param {Move} move */
function sourceFault(game, board, { from, count = 1 }) {
  if (!game.piles.includes(from)) return noSuchPile(game, from);
  if (isFoundation(from)) return "no card leaves a foundation";
  if (from === "stock") return "draw a card before playing it";
  const cards = board[from];
  const named = from === "waste" || from === "reserve" ? `the ${from}` : from;
  if (!cards.length) return `${named} is empty`;
  if (count < 1) return "a move carries at least one card";
  if (count > 1 && !isTableau(from)) return `only the top card of ${named} can move`;
  if (count > cards.length)
    return `${from} holds only ${counted(cards.length, "card", { plain: true })}`;
  return isFaceUp(topOf(cards)) ? null : "that card is still turning up";
}

/** @param {Game} game @param {string} card @param {string} below */
function buildsOn(game, card, below) {
  if (rank(card) + 1 !== rank(below)) return false;
  return game.build === "in_suit" ? suit(card) === suit(below) : isRed(card) !== isRed(below);
}

/**
 * @param {Game} game @param {Board} board @param {string[]} cards @param {string} to
 * @param {number} [count]
 */
function checkGroup(game, board, cards, to, count = longestGroup(game, board, cards, to)) {
  const badGroup = groupFault(game, cards, count);
  if (badGroup) return badGroup;

  const lead = cards[cards.length - count];
  const onto = board[to].at(-1);
  if (onto && !isFaceUp(onto)) return "that card is still turning up";
  if (onto && !buildsOn(game, lead, onto)) {
    const order = game.build === "in_suit" ? "in suit" : "in alternate colours";
    return `the ${inWords(lead)} cannot go on the ${inWords(onto)}: piles build down ${order}`;
  }
  if (!onto && game.empty_pile === "king" && rank(lead) !== KING) {
    return "only a King can go on an empty pile";
  }
  return count > groupLimit(game, board, to) ? whyLimited(game, board, to) : { to, count };
}

/**
 * Returns the size of the longest group that fits. If none fits, it picks the one whose refusal
 * explains that best.
 * @param {Game} game @param {Board} board @param {string[]} cards @param {string} to
 */
function longestGroup(game, board, cards, to) {
  const run = runLength(game, cards);
  if (board[to].length) {
    const count = rank(topOf(board[to])) - rank(topOf(cards));
    return count >= 1 && count <= run ? count : 1;
  }
  return game.empty_pile === "king" ? run : Math.min(run, groupLimit(game, board, to));
}

/** @param {Game} game @param {Board} board @param {string} to */
function freeSpace(game, board, to) {
  const empty = game.piles.filter((pile) => pile !== to && !board[pile].length);
  return {
    cells: empty.filter(isCell).length,
    piles: game.group === "cells_and_piles" ? empty.filter(isTableau).length : 0,
  };
}

/** @param {Game} game @param {Board} board @param {string} to */
function groupLimit(game, board, to) {
  if (game.group === "any") return KING;
  if (game.group === "single") return 1;
  const { cells, piles } = freeSpace(game, board, to);
  return (cells + 1) << piles;
}

/** @param {Game} game @param {Board} board @param {string} to */
function whyLimited(game, board, to) {
  if (game.group === "single") return `cards move one at a time in ${game.name}`;
  const { cells, piles } = freeSpace(game, board, to);
  const limit = counted(groupLimit(game, board, to), "card", { plain: true });
  let reason = `only ${limit} can move with ${counted(cells, "free cell", { plain: true })}`;
  if (piles) reason += ` and ${counted(piles, "empty pile", { plain: true })}`;
  if (game.group === "cells_and_piles" && !board[to].length) {
    reason += " (the pile they go to does not count)";
  }
  return reason;
}

/** @param {Game} game @param {string} name */
const noSuchPile = (game, name) => `${game.name} has no pile named '${name}'`;
