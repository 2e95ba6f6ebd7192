/** A read-only animated board that fits any box. */

/** @import { Board, Game } from "../rules/types.js" */

/**
 * Fills `element`, which needs a size of its own.
 * @param {HTMLElement} element @param {Game} game
 * @returns {{show(board: Board): void, destroy(): void}}
 */
export function mountBoard(element, game) {
  return {
    show: (board) => element.replaceChildren(game.piles.map((pile) => board[pile]).join(" | ")),
    destroy: () => element.replaceChildren(),
  };
}
