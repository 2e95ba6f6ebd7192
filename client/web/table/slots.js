/**
 * This module draws the places marked on the felt, their names, and the counts of piles whose size
 * cannot be seen.
 */

import { isFoundation, isTableau, suitOf } from "../rules/board.js";
import { KING } from "../rules/cards.js";
import { h, svg } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { rankGlyph, suitGlyph } from "./art/glyphs.js";
import { pileName } from "./words.js";

/** @import { Game } from "../types.js" */
/** @import { Rect } from "./layout.js" */

export class Slot {
  #count;
  #countsFrom;

  /** @param {HTMLElement} felt @param {Game} game @param {string} pile */
  constructor(felt, game, pile) {
    const counted = pile === "stock" || pile === "reserve" || isFoundation(pile);
    this.#count = counted ? h("span", { class: "slot-count", "aria-hidden": "true" }) : null;
    // A foundation's top card tells its size, until a second Ace goes on.
    this.#countsFrom = isFoundation(pile) ? KING + 1 : 1;
    const mark = h("div", { class: "slot-mark" }, markFor(game, pile));
    this.label = isFoundation(pile) ? null : slotLabel(pileName(pile));
    this.element = h("div", { class: "slot", "data-pile": pile }, this.label, mark, this.#count);
    felt.append(this.element);
  }

  /** @param {Rect} bounds The rectangle surrounds the pile's cards. @param {number} cards */
  update({ x, y, width, height }, cards) {
    Object.assign(this.element.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    if (!this.#count) return;
    // As text, the count would run into the pile's name and no longer match its spoken label.
    this.#count.dataset.count = String(cards);
    this.#count.hidden = cards < this.#countsFrom;
  }
}

/** @param {string} name */
export function slotLabel(name) {
  return h("span", { class: "slot-label", "aria-hidden": "true" }, capitalised(name));
}

/** @param {Game} game @param {string} pile */
function markFor(game, pile) {
  const frame = { viewBox: "0 0 100 140", "aria-hidden": "true" };
  /** @param {string} glyph */
  const drawing = (glyph) => Object.assign(svg("svg", frame), { innerHTML: glyph });
  if (isFoundation(pile)) return drawing(suitGlyph(suitOf(pile), 50, 70, 50, "etched"));
  if (isTableau(pile) && game.empty_pile === "king") return drawing(rankGlyph("K", 37, 52, 36));
  return pile === "stock" && [game.redeals !== 0 && icon("redeal"), icon("spent")];
}
