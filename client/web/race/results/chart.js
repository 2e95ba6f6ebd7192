/**
 * This chart shows the cards on the foundations over time. The lines stretch with the box, and the
 * labels do not.
 */

import { cardsHome } from "../../rules/board.js";
import { h, svg } from "../../ui/dom.js";
import { clock } from "../../ui/format.js";
import { labelledName } from "../../ui/people.js";

/** @import { Board, Game } from "../../types.js" */
/** @import { Named } from "../../ui/people.js" */

/** @typedef {{at_ms: number, score: number}} Point */
/** @typedef {{player: string, actions: Point[]}} Run */

const COLOURS = 5;
const SIZE = 1000;

/**
 * @param {{race: {standings: Named[]}, board: Board, players: Run[]}} replay
 * @param {Game} game @param {string | null} you
 */
export function scoreChart({ race, board, players }, game, you) {
  const order = race.standings.map(({ player }) => player);
  const rank = (/** @type {string} */ player) => (player === you ? -1 : order.indexOf(player));
  const runs = [...players].sort((a, b) => rank(a.player) - rank(b.player));
  const endMs = Math.max(1000, ...runs.map(({ actions }) => actions.at(-1)?.at_ms ?? 0));
  const x = (/** @type {number} */ ms) => Math.round((ms / endMs) * SIZE);
  const y = (/** @type {number} */ score) => Math.round((1 - score / game.cards) * SIZE);
  /** @param {Point[]} actions */
  const steps = (actions) =>
    `M0 ${y(cardsHome(board))}${actions.map(({ at_ms, score }) => `H${x(at_ms)}V${y(score)}`).join("")}`;

  const lines = runs.map(({ actions }, index) =>
    svg("path", { d: steps(actions), class: `chart-line ink-${Math.min(index, COLOURS)}` }),
  );
  const grid = svg("path", {
    class: "chart-grid",
    d: [0, 1, 2, 3, 4].map((n) => `M0 ${(n * SIZE) / 4}H${SIZE}`).join(""),
  });
  const frame = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", role: "img" };
  const label = `Each player’s cards on the foundations, over ${clock(endMs)}`;
  const legend = runs
    .slice(0, COLOURS)
    .map(({ player }) => race.standings[order.indexOf(player)])
    .map((standing, index) => h("li", { class: `ink-${index}` }, labelledName(standing)));
  return h(
    "figure",
    { class: "chart" },
    axis("chart-scores", [game.cards, game.cards / 2, 0]),
    svg("svg", { ...frame, "aria-label": label, "data-end-ms": endMs }, grid, lines.reverse()),
    axis("chart-times", [0, endMs / 2, endMs].map(clock)),
    h(
      "ul",
      { class: "legend" },
      legend,
      runs.length > COLOURS && h("li", { class: `ink-${COLOURS}` }, "Others"),
    ),
  );
}

/** @param {string} kind @param {(string | number)[]} marks */
function axis(kind, marks) {
  return h(
    "div",
    { class: kind, "aria-hidden": "true" },
    marks.map((mark) => h("span", {}, mark)),
  );
}
