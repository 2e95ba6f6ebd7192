/** This module shows how a player is getting on in one game and grade, week by week. */

import { get } from "../app/api.js";
import { choice, field, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { capitalised, clock, day } from "../ui/format.js";
import { dataTable, figures, note, panel } from "../ui/layout.js";
import { messageOf } from "../ui/toast.js";
import { timeChart, winRate, winRateChart } from "./week-charts.js";

/** @styles "../styles/statistics.css" */

/** @import { App } from "../app/app.js" */
/** @import { GameStats, WeeklyProgress, WeekOfPlay } from "../types.js" */

const GRADES = /** @type {const} */ (["easy", "medium", "hard"]);
const WHAT_COUNTS =
  "Pasted layouts, held results and games without a move are left out, and hinted wins have no time.";

/** @type {import("../ui/layout.js").Column<WeekOfPlay>[]} */
const COLUMNS = [
  { title: "Week of", cell: ({ start }) => day(start), kind: "main" },
  { title: "Solved", cell: ({ won, played }) => `${won} of ${played}` },
  { title: "Rate", cell: (week) => `${winRate(week)}%`, kind: "minor" },
  { title: "Median", cell: ({ median_ms }) => (median_ms === null ? "–" : clock(median_ms)) },
  { title: "Best", cell: ({ best_ms }) => (best_ms === null ? "–" : clock(best_ms)) },
];

/**
 * Returns the panel, which opens on the game that the player has played most and then fills in.
 * @param {App} app @param {string} id @param {GameStats[]} played It holds at least one game.
 */
export function progressPanel(app, id, played) {
  const mostFirst = [...played].sort((a, b) => b.played - a.played);
  const games = select(mostFirst.map(({ game }) => [game, app.game(game).name]));
  const body = h("div", { class: "stack" }, note("Loading…"));
  /** @type {(typeof GRADES)[number] | undefined} */
  let grade;
  let asked = 0;
  const show = async () => {
    const mine = ++asked;
    const content = await get("players/{id}/progress/{game}", {
      id,
      game: games.value,
      grade,
    }).then(summary, (error) => note(messageOf(error)));
    if (mine === asked) fill(body, content);
  };
  const labels = GRADES.map((each) => /** @type {[string, string]} */ ([each, capitalised(each)]));
  const grades = choice("Grade", [["all", "All"], ...labels], "all", (chosen) => {
    grade = GRADES.find((each) => each === chosen);
    show();
  });
  games.addEventListener("change", show);
  show();
  return panel(
    "Week by week",
    h("div", { class: "row fields" }, field("Game", games), grades),
    body,
  );
}

/** @param {WeeklyProgress} progress */
function summary({ played, won, current_run, longest_run, weeks }) {
  if (played === 0) return note(`No such games yet. ${WHAT_COUNTS}`);
  const charts = [
    weeks.some(({ median_ms }) => median_ms !== null) && timeChart(weeks),
    winRateChart(weeks),
  ];
  const table = dataTable(COLUMNS, weeks.filter((week) => week.played > 0).reverse());
  return [
    figures([
      ["Solved", `${won.toLocaleString()} of ${played.toLocaleString()}`],
      ["Wins in a row", current_run],
      ["Longest run", longest_run],
    ]),
    h("div", { class: "week-charts" }, charts),
    h("details", {}, h("summary", {}, "As a table"), table, note(WHAT_COUNTS)),
  ];
}
