import { describePile } from "../table/words.js";
import { h, setText } from "../ui/dom.js";

/** @import { Board, Game } from "../types.js" */

/** Returns a list from which a screen reader reads a board, pile by pile. @param {Game} game */
export function pileList(game) {
  const items = game.piles.map(() => h("li"));
  return {
    element: h("ul", { class: "visually-hidden", "aria-label": "Piles" }, items),
    /** @param {Board} board */
    show(board) {
      for (const [index, pile] of game.piles.entries()) {
        setText(items[index], describePile(game, board, pile));
      }
    },
  };
}
