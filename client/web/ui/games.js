/** This module sums a game up in a line and in a picture, both made from its rules. */

import { tabs } from "./controls.js";
import { h, svg } from "./dom.js";
import { counted } from "./format.js";

/** @import { Game } from "../types.js" */

/**
 * Returns whether only Kings fill an empty pile in a game built in suit, where usually any card
 * does.
 * @param {Game} game
 */
const isKingsOnlyVariant = (game) => game.build === "in_suit" && game.empty_pile === "king";

/**
 * Returns a game's name, with the rule that sets it apart from the usual game of that name.
 * @param {Game} game
 */
export function gameTitle(game) {
  return isKingsOnlyVariant(game) ? `${game.name} (Kings only)` : game.name;
}

/** @param {Game} game */
export function gameSummary(game) {
  if (game.draw) {
    const redeals =
      game.redeals === null ? "free redeals" : counted(game.redeals, "redeal", { plain: true });
    return `Draw ${game.draw}, ${redeals}`;
  }
  const cells = counted(game.cells, "cell", { plain: true });
  if (game.decks > 1) return `${game.decks} decks, ${cells}`;
  if (isKingsOnlyVariant(game)) return "In suit, Kings only";
  return `${game.build === "in_suit" ? "In suit" : "Red on black"}, ${cells}`;
}

/** @param {Game} game */
export function howToPlay(game) {
  const sentences = game.how_to_play.map((sentence) => h("li", {}, sentence));
  const summary = h("summary", {}, `How to play ${game.name}`);
  return h("details", { class: "panel" }, summary, h("ul", {}, sentences));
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

/** Returns the opening layout in miniature. @param {Game} game */
export function gameSketch(game) {
  const cells = Array(game.cells).fill(game.cells_dealt ? "face" : "slot");
  const spares = game.draw ? ["back", "slot"] : cells;
  const foundations = Array(4).fill(game.aces_dealt ? "face" : "slot");
  const indent = game.reserve ? 1 : 0;
  const columns = Math.max(indent + game.tableau.length, spares.length + foundations.length);
  const step = Math.min(4, 20 / Math.max(...game.tableau));
  const cards = [
    ...spares.map((kind, column) => card(column, 0, kind)),
    game.reserve > 0 && card(0, 14, "face"),
    ...foundations.map((kind, index) => card(columns - 4 + index, 0, kind)),
    ...game.tableau.flatMap((height, column) =>
      Array.from({ length: height }, (_, row) => {
        const isHidden = row < height - 1 && game.face_down_rows.includes(row);
        return card(indent + column, 14 + row * step, isHidden ? "back" : "face");
      }),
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
