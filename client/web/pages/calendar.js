/** This page shows a month of the player's dailies, their streaks, and how one day went. */

import { get } from "../app/api.js";
import { practise } from "../app/new-race.js";
import { addressOf, monthPanel } from "../daily/month.js";
import { howPeopleDid } from "../daily/wording.js";
import { comparison } from "../daily/yesterday.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { heldWord } from "../ui/fair-play.js";
import { counted, day, ordinal } from "../ui/format.js";
import { banner, dataTable, figures, linkButton, note, panel } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";

/** @styles "../styles/daily.css" */

/** @import { App } from "../app/app.js" */
/** @import { Calendar, CalendarResult, GameRecap, Recap, Streak } from "../types.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { query, signal }) {
  const calendar = await get("daily/calendar", { date: query.get("date") });
  const recap = await get("daily/recap", { date: query.get("date") || calendar.today });
  const [overall, ...byGame] = calendar.streaks;
  const streak = overall?.best
    ? figures([
        ["Days in a row with a win", overall.current],
        ["Longest", overall.best],
      ])
    : h("p", {}, "Win any daily to start a streak. Pick a day to see how it went.");
  const month = monthPanel(app, calendar, choose);
  const chosen = h("div", { "aria-live": "polite" });
  let wanted = recap.date;

  /** @param {Recap} shown */
  function show(shown) {
    fill(chosen, dayPanel(app, calendar, shown));
    for (const each of month.querySelectorAll("button"))
      each.setAttribute("aria-pressed", `${each.value === shown.date}`);
  }

  /** @param {string} date */
  async function choose(date) {
    wanted = date;
    const loaded = await get("daily/recap", { date });
    if (signal.aborted || date !== wanted) return;
    history.replaceState(null, "", new URL(addressOf(date), document.baseURI));
    show(loaded);
    // On a phone the day is below the month, and may be out of sight.
    chosen.querySelector("li, p")?.scrollIntoView({ block: "nearest" });
  }

  show(recap);
  const content = h(
    "div",
    { class: "page" },
    banner("The daily", "Your calendar", streak),
    h("div", { class: "calendar" }, month, chosen, !!overall?.best && streaksPanel(app, byGame)),
  );
  return { title: "Daily calendar", content };
}

/** @param {App} app @param {Streak[]} streaks */
function streaksPanel(app, streaks) {
  /** @type {import("../ui/layout.js").Column<Streak>[]} */
  const columns = [
    { title: "Game", cell: ({ game }) => app.game(game).name, kind: "main" },
    { title: "Now", cell: ({ current }) => counted(current, "day") },
    { title: "Longest", cell: ({ best }) => counted(best, "day") },
  ];
  const begun = streaks.filter(({ best }) => best > 0);
  return panel("Streaks", dataTable(columns, begun));
}

/** @param {App} app @param {Calendar} calendar @param {Recap} recap */
function dayPanel(app, { days, today }, recap) {
  const { date, featured, games } = recap;
  const own = days.find((each) => each.date === date)?.results ?? [];
  /** @param {GameRecap} each */
  const resultIn = (each) => own.find(({ game }) => game === each.game);
  /** @param {GameRecap} each */
  const weight = (each) => (resultIn(each) ? 2 : 0) + Number(each.game === featured);
  const items = games
    .sort((a, b) => weight(b) - weight(a))
    .map((each) => gameItem(app, recap, each, resultIn(each), date === today));
  if (items.length === 0) return panel(day(date), note("There was no daily on this day."));
  return panel(
    day(date),
    h("ul", { class: "recap" }, items),
    h("a", { href: `leaderboards/overall/day?date=${date}` }, "The day’s overall board"),
  );
}

/**
 * @param {App} app @param {Recap} recap @param {GameRecap} played
 * @param {CalendarResult | undefined} own @param {boolean} isToday
 */
function gameItem(app, { date, featured }, played, own, isToday) {
  const game = app.game(played.game);
  const { you, deal, players } = played;
  const result = you?.place
    ? `${ordinal(you.place)} of ${players.toLocaleString()} · ${outcome(you, game)}`
    : `Off the board: ${heldWord(own?.held_code)}`;
  const board = `leaderboards/${game.id}/day?date=${date}`;
  const actions = [
    comparison(played),
    deal && own && you?.moves !== 0 && linkButton(`r/${own.code}/replay`, "Your replay"),
    players > 0 && linkButton(board, "Board"),
    deal && button("Practise", () => practise(app, { game: game.id, deal })),
    isToday && !own && linkButton(`daily/${game.id}`, "Play"),
  ];
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("h3", {}, game.name, " ", game.id === featured && h("span", { class: "tag" }, "Featured")),
      own && h("p", {}, h("a", { href: `r/${own.code}` }, result)),
      h("small", {}, howPeopleDid(played)),
    ),
    h("div", { class: "row" }, actions),
  );
}
