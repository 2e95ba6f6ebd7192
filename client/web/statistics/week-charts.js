/** These charts plot weeks or days. The lines stretch with the box, and the labels do not. */

import { h, svg } from "../ui/dom.js";
import { clock, day } from "../ui/format.js";

/** @import { WeekOfPlay } from "../types.js" */
/** @typedef {{name: string, values: (number | null)[]}} Series A week without a value is null. */

const SIZE = 1000;
const TIME_STEP_MS = 60_000;

/** @param {WeekOfPlay} week */
export const winRate = ({ played, won }) => (played ? Math.round((100 * won) / played) : null);

/** @param {WeekOfPlay[]} weeks */
export function timeChart(weeks) {
  const medians = weeks.map((week) => week.median_ms);
  const slowest = Math.max(1, ...medians.map((ms) => ms ?? 0));
  const series = [
    { name: "Median time", values: medians },
    { name: "Best time", values: weeks.map((week) => week.best_ms) },
  ];
  return weekChart(weeks, series, Math.ceil(slowest / TIME_STEP_MS) * TIME_STEP_MS, clock);
}

/** @param {WeekOfPlay[]} weeks */
export function winRateChart(weeks) {
  const series = [{ name: "Games solved", values: weeks.map(winRate) }];
  return weekChart(weeks, series, 100, (percent) => `${percent}%`);
}

/**
 * Returns the points of a series in a square of `SIZE`. A lone week lies in the middle.
 * @param {Series["values"]} values @param {number} top
 */
function plotted(values, top) {
  return values.flatMap((value, index) => {
    const across = values.length > 1 ? index / (values.length - 1) : 0.5;
    return value === null
      ? []
      : `${Math.round(across * SIZE)} ${Math.round((1 - value / top) * SIZE)}`;
  });
}

/**
 * @param {WeekOfPlay[]} weeks @param {Series[]} series @param {number} top
 * @param {(value: number) => string} format
 */
function weekChart(weeks, series, top, format) {
  const starts = weeks.map(({ start }) => start);
  return lineChart("week", starts, series, top, format);
}

/**
 * @param {"day" | "week"} period @param {string[]} starts @param {Series[]} series
 * @param {number} top @param {(value: number) => string} format
 */
export function lineChart(period, starts, series, top, format) {
  const marks = series.flatMap(({ values }, index) => {
    const points = plotted(values, top);
    const dots = points.map((point) => `M${point}h0`).join("");
    return points.length === 0
      ? []
      : [
          svg("path", { class: `chart-line ink-${index}`, d: `M${points.join("L")}` }),
          svg("path", { class: `chart-line dots ink-${index}`, d: dots }),
        ];
  });
  const rules = [0, SIZE / 2, SIZE].map((y) => `M0 ${y}H${SIZE}`).join("");
  const label = series
    .map(({ name, values }) => {
      const known = values.filter((value) => value !== null).map(format);
      return `${name} by ${period}: ${known.length ? `from ${known[0]} to ${known.at(-1)}` : "none"}`;
    })
    .join(". ");
  const frame = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", role: "img" };
  const ends = new Set([starts[0], starts[starts.length - 1]]);
  const legend = series.map(({ name }, index) => h("li", { class: `ink-${index}` }, name));
  return h(
    "figure",
    { class: "chart" },
    axis("chart-scores", [top, top / 2, 0].map(format)),
    svg(
      "svg",
      { ...frame, "aria-label": label },
      svg("path", { class: "chart-grid", d: rules }),
      marks.reverse(),
    ),
    axis(
      "chart-times",
      [...ends].map((start) => day(start)),
    ),
    h("ul", { class: "legend" }, legend),
  );
}

/** @param {string} kind @param {string[]} marks */
function axis(kind, marks) {
  const labels = marks.map((mark) => h("span", {}, mark));
  return h("div", { class: kind, "aria-hidden": "true" }, labels);
}
