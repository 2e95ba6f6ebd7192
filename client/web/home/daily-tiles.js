import { nextDaily, streakBadge } from "../daily/status.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { gameTitle } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { outcome } from "../ui/outcome.js";

/** @import { App } from "../app/app.js" */
/** @import { DailyPage, Today } from "../types.js" */

/** @param {App} app @param {Today} today @param {AbortSignal} signal */
export function dailyTiles(app, today, signal) {
  const featured = today.games.filter(({ game }) => game === today.featured);
  const others = today.games.filter(({ game }) => game !== today.featured);
  return h(
    "section",
    { class: "stack dailies" },
    h(
      "div",
      { class: "spread wrap" },
      h("h2", {}, "Today’s dailies"),
      nextDaily(app, today.games[0], signal),
    ),
    h(
      "div",
      { class: "tiles" },
      featured.map((daily) => tile(app, daily, "Featured · ")),
      others.map((daily) => tile(app, daily)),
    ),
    h(
      "div",
      { class: "row" },
      h("a", { href: "leaderboards/overall/day" }, "Overall board"),
      h("a", { href: "daily/calendar" }, "Your calendar"),
    ),
  );
}

/** @param {App} app @param {DailyPage} daily */
function tile(app, { game: id, attempt, players, streak }, prefix = "") {
  const game = app.game(id);
  const done = attempt?.status === "finished" ? attempt.standing : null;
  const running = attempt?.status === "running";
  const entrants = players ? `${counted(players, "result")} so far` : "Be the first today";
  const status = done ? outcome(done, game) : running ? "In progress" : entrants;
  return h(
    "a",
    { class: "tile", href: running ? `r/${attempt.code}` : `daily/${id}` },
    h("span", { class: "tile-card", "data-done": done?.state }, icon(done ? "check" : "play")),
    h("span", {}, h("b", {}, gameTitle(game)), h("small", {}, prefix, status)),
    streakBadge(streak),
  );
}
