import { withQuery } from "../app/api.js";
import { boardTable, loadBoard } from "../daily/boards.js";
import { tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { addDays, counted, day, ordinal } from "../ui/format.js";
import { gameTabs } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { banner, linkButton, note } from "../ui/layout.js";

/** @import { Query } from "../app/api.js" */
/** @import { Leaderboard } from "../app/types.js" */
/** @typedef {(query: Query) => string} Link */

const PAGE = 20;
const PERIODS = { day: "Day", week: "Week", month: "Month", all: "All time" };

/** @param {import("../app/app.js").App} app @param {import("../app/router.js").Visit} visit */
export async function render(app, { params, query }) {
  const game = app.game(params.game);
  const period = params.period ?? "day";
  const date = query.get("date");
  const position = { offset: query.get("offset"), around: query.get("around") };
  const board = await loadBoard(game, period, { date, limit: PAGE, ...position });

  /** @type {Link} */
  const link = (changes) => withQuery(`leaderboards/${game.id}/${period}`, { date, ...changes });
  const periods = Object.entries(PERIODS).map(([id, label]) => ({
    href: withQuery(`leaderboards/${game.id}/${id}`, { date }),
    label,
    current: id === period,
  }));
  const title = `${game.name} leaderboard`;
  const content = h(
    "div",
    { class: "page" },
    gameTabs(app.games, game, ({ id }) => withQuery(`leaderboards/${id}/${period}`, { date })),
    banner(counted(board.total, "player"), title, myPlace(board, game.id, link)),
    h(
      "section",
      { class: "panel stack" },
      h("div", { class: "spread wrap" }, tabs("Period", periods), dates(board, date, link)),
      board.total ? boardTable(board, game) : note("Nobody has a result here yet."),
      pages(board, link),
    ),
  );
  return { title, content };
}

/** @param {Leaderboard} board @param {string} game @param {Link} link */
function myPlace({ you, entries }, game, link) {
  if (!you?.place) {
    const daily = linkButton(`daily/${game}`, "Play the daily");
    return h(
      "div",
      { class: "row" },
      h("p", {}, "Each daily earns points for the week, the month and all time."),
      daily,
    );
  }
  const shown = entries.some((entry) => entry.player === you.player);
  return h(
    "div",
    { class: "row" },
    h(
      "p",
      { class: "lead" },
      `You are ${ordinal(you.place)}, with ${counted(you.points, "point")}.`,
    ),
    !shown && linkButton(link({ around: you.player }), "Players around me"),
  );
}

/** @param {Leaderboard} board @param {string | null} asked @param {Link} link */
function dates({ date, start = date, end = date }, asked, link) {
  if (!start || !end) return null;
  const isPast = asked !== null && end < new Date().toISOString().slice(0, 10);
  /** @param {"back" | "forward"} arrow @param {string} label @param {string} to */
  const step = (arrow, label, to) =>
    h(
      "a",
      { class: "button icon-button", href: link({ date: to }), "aria-label": label },
      icon(arrow),
    );
  return h(
    "div",
    { class: "row dates" },
    step("back", "Earlier", addDays(start, -1)),
    h("b", {}, day(start, end)),
    isPast && step("forward", "Later", addDays(end, 1)),
  );
}

/** @param {Leaderboard} board @param {Link} link */
function pages({ offset, total }, link) {
  if (offset === 0 && total <= PAGE) return null;
  return h(
    "nav",
    { class: "row end", "aria-label": "Pages" },
    offset > 0 && linkButton(link({ offset: Math.max(0, offset - PAGE) }), "Previous"),
    offset + PAGE < total && linkButton(link({ offset: offset + PAGE }), "Next"),
  );
}
