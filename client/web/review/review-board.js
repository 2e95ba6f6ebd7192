import { pileList } from "../replay/pile-list.js";
import { stepButtons } from "../replay/playback-controls.js";
import { mountBoard } from "../table/board-view.js";
import { h, setText } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";

/** @import { Game } from "../types.js" */
/** @import { Cursor } from "./cursor.js" */

/**
 * Returns the board at the cursor with the cards that moved marked, and the controls under it.
 * @param {Game} game @param {Cursor} cursor @param {AbortSignal} signal
 */
export function reviewBoard(game, cursor, signal) {
  const table = h("div", { class: "replay-board" });
  const view = mountBoard(table, game);
  signal.addEventListener("abort", () => view.destroy());
  const piles = pileList(game);
  const caption = h("p", { class: "review-caption", role: "status" });
  const slider = h("input", { type: "range", min: 0, "aria-label": "Move" });
  slider.addEventListener("input", () => cursor.goTo(slider.valueAsNumber));
  const buttons = stepButtons(cursor, signal, {
    arrowup: () => cursor.step(-1),
    arrowdown: () => cursor.step(1),
    home: () => cursor.goTo(0),
    end: () => cursor.goTo(Number.POSITIVE_INFINITY),
  });

  cursor.addEventListener("change", () => {
    const { board, lastMove, line, move } = cursor;
    view.show(board);
    piles.show(board);
    for (const card of table.querySelectorAll(".playing-card")) {
      const name = card.getAttribute("data-card") ?? "";
      card.classList.toggle("moved", lastMove?.cards.includes(name) ?? false);
    }
    const start = line.branch ? "The start" : "The deal";
    const text = lastMove && `Move ${move} of ${line.moves.length}: ${lastMove.text}`;
    // A screen reader could not keep up with a line that plays itself.
    caption.ariaLive = cursor.playing ? "off" : "polite";
    setText(caption, capitalised(text ?? start));
    slider.max = `${line.moves.length}`;
    slider.value = `${move}`;
  });
  return [table, piles.element, caption, h("div", { class: "review-controls" }, buttons, slider)];
}
