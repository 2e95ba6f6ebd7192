import { ApiError, get, withQuery } from "../app/api.js";
import { quickMatch } from "../app/new-race.js";
import { distributionPanel } from "../daily/distribution.js";
import { leaderboardTable, loadLeaderboard, OVERALL } from "../daily/leaderboard.js";
import { reportButton } from "../moderation/report-button.js";
import { button, iconLink, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { addDays, counted, day, ordinal } from "../ui/format.js";
import { banner, linkButton, note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";

/** @styles "../styles/daily.css" */

/** @import { Query } from "../app/api.js" */
/** @import { App } from "../app/app.js" */
/** @import { Leaderboard } from "../types.js" */
/** @typedef {(query: Query) => string} Link */

const PAGE = 20;
const PERIODS = { day: "Day", week: "Week", month: "Month", all: "All time" };

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, query }) {
  const isOverall = params.game === OVERALL.id;
  const game = app.game(isOverall ? undefined : params.game);
  const subject = isOverall ? OVERALL : game;
  const period = params.period ?? "day";
  const isLadder = period === "ladder";
  if (isOverall && isLadder) throw new ApiError(404, "Each game has a ladder of its own.");
  const mayFollow = !isLadder && !!app.identity.id;
  const view = {
    date: query.get("date"),
    claimed: query.get("claimed") === "true" || null,
    following: (mayFollow && query.get("following") === "true") || null,
  };
  const position = { offset: Number(query.get("offset")) || null, around: query.get("around") };
  const [board, club, today, times] = await Promise.all([
    loadLeaderboard(subject, period, { ...view, limit: PAGE, ...position }, params.club),
    params.club ? get("clubs/{id}", { id: params.club }) : null,
    // The device's clock may be wrong, so the server says which day it is.
    view.date ? get("daily/{game}", { game: game.id }) : null,
    period === "day" && !isOverall && !params.club && distributionPanel(game.id, view.date),
  ]);

  const root = club ? `clubs/${club.id}/leaderboards` : "leaderboards";
  /** @type {Link} */
  const link = (changes) => withQuery(`${root}/${subject.id}/${period}`, { ...view, ...changes });
  const kinds = club || isOverall ? PERIODS : { ...PERIODS, ladder: "Ladder" };
  const periods = Object.entries(kinds).map(([id, label]) => ({
    href: withQuery(`${root}/${subject.id}/${id}`, view),
    label,
    current: id === period,
  }));
  const subjects = [OVERALL, ...app.games].map((each) => ({
    href: withQuery(`${root}/${each.id}/${each === OVERALL && isLadder ? "day" : period}`, view),
    label: each.name,
    current: each === subject,
  }));
  /** @param {"claimed" | "following"} name @param {string} label */
  const filter = (name, label) => {
    const onchange = () => app.router.go(link({ [name]: view[name] ? null : true }));
    const box = h("input", { type: "checkbox", checked: !!view[name], onchange });
    return h("label", { class: "check" }, box, label);
  };
  const title = `${subject.name} ${isLadder ? "ladder" : "leaderboard"}`;
  const eyebrow = club && [h("a", { href: `clubs/${club.id}` }, nameText(club.name)), " · "];
  const content = h(
    "div",
    { class: "page boards" },
    tabs("Game", subjects),
    banner(
      [
        ...(eyebrow ?? []),
        view.following && "People you follow · ",
        counted(board.total, "player"),
      ],
      title,
      myPlace(board, link) ?? howToEnter(app, subject.id, isLadder),
    ),
    h(
      "section",
      { class: "panel stack board" },
      h("div", { class: "spread wrap" }, tabs("Period", periods), dates(board, today?.date, link)),
      board.total ? leaderboardTable(board, game) : note("Nobody has a result here yet."),
      h(
        "div",
        { class: "spread wrap" },
        h(
          "div",
          { class: "row" },
          filter("claimed", "Claimed names only"),
          mayFollow && filter("following", "People I follow"),
          reportButton(app, board.entries),
        ),
        pages(board, link),
      ),
    ),
    times,
  );
  return { title, content };
}

/** @param {App} app @param {string} game @param {boolean} isLadder */
function howToEnter(app, game, isLadder) {
  if (game === OVERALL.id) {
    const sums = h("p", {}, "This board adds up the points from every game’s daily.");
    return h("div", { class: "row" }, sums, linkButton("daily", "Play the daily"));
  }
  const text = isLadder
    ? "A place takes 10 quick matches, against at least 5 seasoned opponents."
    : "Each daily earns points for the week, the month and all time.";
  const action = isLadder
    ? button("Quick match", () => quickMatch(app, game))
    : linkButton(`daily/${game}`, "Play the daily");
  return h("div", { class: "row" }, h("p", {}, text), action);
}

/** @param {Leaderboard} board @param {Link} link */
function myPlace({ you, entries }, link) {
  if (!you?.place) return null;
  const rankingValue = "rating" in you ? `a rating of ${you.rating}` : counted(you.points, "point");
  const shown = entries.some((entry) => entry.player === you.player);
  return h(
    "div",
    { class: "row" },
    h("p", { class: "lead" }, `You are ${ordinal(you.place)}, with ${rankingValue}.`),
    !shown && linkButton(link({ around: you.player }), "Players around me"),
  );
}

/** @param {Leaderboard} board @param {string | undefined} today @param {Link} link */
function dates(board, today, link) {
  const [start, end] = daysOf(board);
  if (!start || !end) return null;
  const isPast = today !== undefined && end < today;
  return h(
    "div",
    { class: "row dates" },
    iconLink("back", "Earlier", link({ date: addDays(start, -1) })),
    h("b", {}, day(start, end)),
    isPast && iconLink("forward", "Later", link({ date: addDays(end, 1) })),
  );
}

/**
 * Returns a board's first and last day. The ladder and the all-time board have none.
 * @param {Leaderboard} board
 */
function daysOf(board) {
  if ("date" in board) return [board.date, board.date];
  return "start" in board ? [board.start, board.end] : [];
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
