/** The places marked on the felt, and the counts of piles whose size cannot be seen. */

import { isFoundation, isTableau, suitOf } from "../rules/board.js";
import { KING } from "../rules/cards.js";
import { iconMarkup } from "./art/icons.js";
import { rankSign, suitSign } from "./art/signs.js";
import { addElement } from "./element.js";

/** @import { Game } from "../rules/types.js" */
/** @import { Rect } from "./layout.js" */

export class Slot {
  #count;
  #countsFrom;

  /** @param {HTMLElement} felt @param {Game} game @param {string} pile */
  constructor(felt, game, pile) {
    this.element = addElement(felt, "div", "slot");
    this.element.dataset.pile = pile;
    addElement(this.element, "div", "slot-mark").innerHTML = markFor(game, pile);
    const counted = pile === "stock" || pile === "reserve" || isFoundation(pile);
    // A foundation's top card tells its size, until a second Ace goes on.
    this.#countsFrom = isFoundation(pile) ? KING + 1 : 1;
    this.#count = counted ? addElement(this.element, "span", "slot-count") : null;
    this.#count?.setAttribute("aria-hidden", "true");
  }

  /** @param {Rect} bounds Of the pile's cards. @param {number} cards */
  update({ x, y, width, height }, cards) {
    Object.assign(this.element.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    if (!this.#count) return;
    this.#count.textContent = String(cards);
    this.#count.hidden = cards < this.#countsFrom;
  }
}

/** @param {Game} game @param {string} pile */
function markFor(game, pile) {
  /** @param {string} sign */
  const drawing = (sign) => `<svg viewBox="0 0 100 140" aria-hidden="true">${sign}</svg>`;
  if (isFoundation(pile)) return drawing(suitSign(suitOf(pile), 50, 70, 50, "etched"));
  if (isTableau(pile) && game.empty_pile === "king") return drawing(rankSign("K", 37, 52, 36));
  if (pile !== "stock") return "";
  return game.redeals === 0 ? iconMarkup("spent") : iconMarkup("redeal") + iconMarkup("spent");
}
