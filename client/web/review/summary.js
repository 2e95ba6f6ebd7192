/** This module says where a game's time went, beginning with what mattered most. */

import { scoreChart } from "../race/results/chart.js";
import { button } from "../ui/controls.js";
import { h, svg } from "../ui/dom.js";
import { capitalised, clock, counted, sentence } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { spokenName } from "../ui/people.js";
import { spent } from "./times.js";
import { positionName, spanName } from "./verdicts.js";

/** @import { Game, Review } from "../types.js" */
/** @import { Cursor } from "./cursor.js" */

/** @typedef {[move: number, label: string, figure: string]} Row */

const MAX_FINDINGS = 3;
const MAX_ROWS = 8;

/** @param {Review} review @param {Cursor} cursor */
export function findingList({ findings }, cursor) {
  if (!findings.length) return note("Nothing stands out in this game.");
  const items = findings.slice(0, MAX_FINDINGS).map(({ kind, move, text }) => {
    const show = () => cursor.goTo(move, cursor.played);
    return h("li", {}, button(sentence(text), show, { "data-kind": kind }));
  });
  return h("ol", { class: "findings" }, items);
}

/** Lists every kind of lost time, each row leading to its move. @param {Review} review @param {Cursor} cursor */
export function breakdown(review, cursor) {
  const { taken_back, taken_back_ms, circles, stretches, rival } = review;
  /** @param {{first: number, last: number, ms: number}[]} spans @returns {Row[]} */
  const rowsOf = (spans) =>
    [...spans]
      .sort((a, b) => b.ms - a.ms)
      .map((span) => [span.first, spanName(span), span.ms ? spent(span.ms) : ""]);
  /** @param {string} wanted */
  const judged = (wanted) => rowsOf((stretches ?? []).filter(({ verdict }) => verdict === wanted));
  const leaderName = (/** @type {string} */ player) =>
    spokenName(player === review.player || !rival ? review : rival);
  /** @type {[title: string, rows: Row[], whenNone?: string][]} */
  const sections = [
    ["Longest pauses", pauseRows(review), "No pause stands out."],
    [
      `Taken back${taken_back.length ? `: ${spent(taken_back_ms)}` : ""}`,
      rowsOf(taken_back),
      "No move was taken back.",
    ],
    ["Going round in circles", rowsOf(circles)],
    ["No win was left", judged("lost"), stretches ? "The solver found no such stretch." : ""],
    ["The solver cannot tell", judged("unknown")],
    [
      "Changes of lead",
      (rival?.leads ?? []).map(({ player, at_ms, move, cards }) => [
        move,
        `From ${clock(at_ms)} ${leaderName(player)} led, by up to ${counted(cards, "card")}`,
        positionName(move),
      ]),
      rival ? "Neither was ever ahead." : "",
    ],
  ];
  return sections.map(([title, rows, whenNone]) => {
    if (!rows.length && !whenNone) return null;
    return h(
      "section",
      {},
      h("h3", {}, title),
      rows.length ? rowList(rows, cursor) : note(whenNone),
    );
  });
}

/** @param {Review} review @returns {Row[]} */
function pauseRows({ moves, pauses, final_pause_ms }) {
  /** @type {Row[]} */
  const rows = pauses.map(({ move, ms }) => [move, `before move ${move}`, spent(ms)]);
  if (final_pause_ms) rows.push([moves.length, "after the last move", spent(final_pause_ms)]);
  return rows;
}

/** @param {Row[]} rows @param {Cursor} cursor */
function rowList(rows, cursor) {
  const items = rows.map(([move, label, figure], index) => {
    const content = [h("span", {}, capitalised(label)), " ", h("b", {}, figure)];
    const show = () => cursor.goTo(move, cursor.played);
    return h("li", { hidden: index >= MAX_ROWS }, button(content, show));
  });
  const showAll = () => {
    for (const item of items) item.hidden = false;
    items[MAX_ROWS].querySelector("button")?.focus();
    more.remove();
  };
  const more = h("li", {}, button(`Show all ${rows.length}`, showAll, { class: "link" }));
  return h("ul", { class: "review-rows" }, items, rows.length > MAX_ROWS && more);
}

/**
 * Draws the cards home over time, with the pauses and the stretches without a win shaded. A click
 * goes to that moment.
 * @param {Review} review @param {Game} game @param {Cursor} cursor @param {AbortSignal} signal
 */
export function timeline(review, game, cursor, signal) {
  const { player, name, moves, pauses, stretches, rival } = review;
  const runs = [{ player, name, actions: moves }];
  const players = rival ? [...runs, { ...rival, actions: rival.scores }] : runs;
  const board = cursor.played.boards[0];
  const chart = scoreChart({ race: { standings: players }, board, players }, game, player);
  const plot = /** @type {SVGSVGElement} */ (chart.querySelector("svg"));
  const endMs = Number(plot.dataset.endMs);
  const timeOf = (/** @type {number} */ move) => moves[move - 1]?.at_ms ?? 0;
  const percent = (/** @type {number} */ ms) => `${(100 * ms) / endMs}%`;
  /** @param {string} kind @param {number} fromMs @param {number} ms */
  const band = (kind, fromMs, ms) =>
    svg("rect", {
      class: kind,
      x: percent(fromMs),
      width: percent(Math.max(ms, endMs / 200)),
      height: "100%",
    });
  const now = band("band-now", 0, 0);
  plot.prepend(
    ...(stretches ?? []).map(({ verdict, first, ms }) =>
      band(`band-${verdict}`, timeOf(first), ms),
    ),
    ...pauses.map(({ move, ms }) => band("band-pause", timeOf(move - 1), ms)),
  );
  plot.append(now);
  const keys = { pause: "Pause", lost: "No win left", unknown: "Solver unsure" };
  for (const [kind, label] of Object.entries(keys)) {
    if (plot.querySelector(`.band-${kind}`))
      chart.querySelector(".legend")?.append(h("li", { class: `band-${kind}` }, label));
  }
  plot.addEventListener("click", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    const ms = ((clientX - left) / width) * endMs;
    cursor.goTo(moves.findLastIndex(({ at_ms }) => at_ms <= ms) + 1, cursor.played);
  });
  const showNow = () => now.setAttribute("x", percent(timeOf(cursor.playedMove)));
  cursor.addEventListener("change", showNow, { signal });
  showNow();
  return chart;
}
