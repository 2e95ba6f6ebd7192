/** This module describes the table in words, for labels, hints and screen readers. */

import { cardsHome, isCell, isFoundation, isTableau, sources, suitOf } from "../rules/board.js";
import { inWords, isFaceUp, suitInWords } from "../rules/cards.js";
import { checkMove } from "../rules/check.js";
import { counted } from "../ui/format.js";

/** @import { Group } from "../rules/destinations.js" */
/** @import { Action, Board, Game } from "../types.js" */

/** @param {string} pile */
export function pileName(pile) {
  if (isTableau(pile)) return `pile ${pile.slice(1)}`;
  if (isCell(pile)) return `cell ${pile.slice(1)}`;
  return isFoundation(pile) ? `${suitInWords(suitOf(pile))} foundation` : pile;
}

/**
 * Describes a pile. A tableau pile is read from its top card down.
 * @param {Game} game @param {Board} board @param {string} pile
 */
export function describePile(game, board, pile) {
  const cards = board[pile];
  if (!cards.length) return `${pileName(pile)}: empty`;
  const visible = isTableau(pile) ? cards : cards.slice(pile === "waste" ? -game.draw : -1);
  const names = pile === "stock" ? [] : visible.map(cardName).reverse();
  const size =
    isTableau(pile) || isCell(pile) ? [] : [counted(cards.length, "card", { plain: true })];
  return `${pileName(pile)}: ${[...names, ...size].join(", ")}`;
}

/** @param {Board} board @param {Group} group */
export function describeGroup(board, { pile, count }) {
  const lead = cardName(board[pile][board[pile].length - count]);
  return count > 1 ? `${lead} and ${counted(count - 1, "more card", { plain: true })}` : lead;
}

/**
 * @param {Game} game
 * @param {Board} board This is the board before the action.
 * @param {Action} action
 */
export function describeAction(game, board, action) {
  if (action.type === "undo") return "undone";
  if (action.type === "restart") return "back to the deal";
  if (action.type === "draw") return board.stock.length ? "draw" : "redeal";
  const checked = checkMove(game, board, action);
  if (typeof checked === "string") return checked;
  const group = describeGroup(board, { pile: action.from, count: checked.count });
  return `${group} to ${pileName(checked.to)}`;
}

/** @param {Board} board @param {{from: string, to: string, count: number}} move */
export function describeHint(board, { from, to, count }) {
  const group = describeGroup(board, { pile: from, count });
  return `${group} from ${pileName(from)} to ${pileName(to)}`;
}

/**
 * Describes the cards that a change uncovered, and the new score.
 * @param {Game} game @param {Board} before @param {Board} after
 */
export function describeChange(game, before, after) {
  const sentences = sources(game).flatMap((pile) => {
    const top = after[pile].at(-1);
    const uncovered = pile === "waste" || after[pile].length <= before[pile].length;
    const shows = top && isFaceUp(top) && top !== before[pile].at(-1) && uncovered;
    return shows ? [`${pileName(pile)} shows the ${inWords(top)}`] : [];
  });
  const home = cardsHome(after);
  return home === cardsHome(before)
    ? sentences
    : [...sentences, `${home} of ${game.cards} cards home`];
}

/** @param {string} card */
const cardName = (card) => (isFaceUp(card) ? inWords(card) : "face-down card");
