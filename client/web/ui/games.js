/** Games in a line and in a picture, both made from their rules. */

import { tabs } from "./controls.js";
import { h, svg } from "./dom.js";

/** @import { Game } from "../app/types.js" */

/** @param {Game} game */
export function gameSummary(game) {
  if (game.draw) {
    const redeals = { 0: "no redeal", 1: "one redeal" }[game.redeals ?? -1] ?? "free redeals";
    return `Draw ${game.draw}, ${redeals}`;
  }
  if (game.decks > 1) return `${game.decks} decks, ${game.cells} cells`;
  return game.build === "in_suit" ? "Build in suit" : `All face up, ${game.cells} cells`;
}

/** @param {Game} game */
export function howToPlay(game) {
  const sentences = game.how_to_play.map((sentence) => h("li", {}, sentence));
  return h("details", {}, h("summary", {}, `How to play ${game.name}`), h("ul", {}, sentences));
}

/** @param {Game[]} games @param {Game} current @param {(game: Game) => string} href */
export function gameTabs(games, current, href) {
  const links = games.map((game) => ({
    href: href(game),
    label: game.name,
    current: game === current,
  }));
  return tabs("Game", links);
}

/** The opening layout in miniature. @param {Game} game */
export function gameSketch(game) {
  const columns = game.tableau.length;
  const cells = Array(game.cells).fill(game.cells_dealt ? "face" : "slot");
  const spares = game.draw ? ["back", "slot", game.reserve ? "face" : null] : cells;
  const foundations = Array(4).fill(game.aces_dealt ? "face" : "slot");
  const step = Math.min(4, 20 / Math.max(...game.tableau));
  const cards = [
    ...spares.map((kind, column) => kind && card(column, 0, kind)),
    ...foundations.map((kind, index) => card(columns - 4 + index, 0, kind)),
    ...game.tableau.flatMap((height, column) =>
      Array.from({ length: height }, (_, row) =>
        card(column, 14 + row * step, game.face_down_rows.includes(row) ? "back" : "face"),
      ),
    ),
  ];
  const frame = { class: "sketch", viewBox: `0 0 ${columns * 10} 44`, "aria-hidden": "true" };
  return svg("svg", frame, cards);
}

/** @param {number} column @param {number} y @param {string} kind */
function card(column, y, kind) {
  const box = { x: column * 10 + 1, y: y + 0.5, width: 8, height: 11, rx: 1.3 };
  return svg("rect", { ...box, class: `sketch-${kind}` });
}
