import { get } from "../app/api.js";
import { playDaily } from "../app/new-race.js";
import { archive } from "../daily/archive.js";
import { distributionPanel } from "../daily/distribution.js";
import { leaderboardTable, loadLeaderboard } from "../daily/leaderboard.js";
import { dailyFigures, dailyShare, yesterdaysResult } from "../daily/result.js";
import { nextDaily } from "../daily/status.js";
import { refreshAfterDelivery } from "../live/outbox.js";
import { reportButton } from "../moderation/report-button.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fairPlayNotice } from "../ui/fair-play.js";
import { counted, day } from "../ui/format.js";
import { gameSketch, gameTabs, gameTitle, howToPlay } from "../ui/games.js";
import { banner, illustrated, linkButton, note, panel, resumeNotice } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";

/** @import { App } from "../app/app.js" */
/** @import { DailyPage, Game } from "../types.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, signal }) {
  const game = app.game(params.game ?? (await get("daily")).featured);
  refreshAfterDelivery(app, signal);
  const [daily, board, pastDays] = await Promise.all([
    get("daily/{game}", { game: game.id }),
    loadLeaderboard(game, "day", { limit: 5 }),
    archive(app, game),
  ]);
  const title = `Daily ${gameTitle(game)}`;
  const today = banner(
    day(daily.date),
    title,
    attempt(app, game, daily),
    nextDaily(app, daily, signal),
  );

  const leaders = panel(
    "Today’s leaders",
    board.total ? leaderboardTable(board, game) : note("No results yet. The top place is open."),
    h(
      "div",
      { class: "row" },
      h("a", { href: `leaderboards/${game.id}/day` }, "Full leaderboard"),
      h("a", { href: "leaderboards/overall/day" }, "Overall board"),
      reportButton(app, board.entries),
    ),
  );
  const share = dailyShare(app, daily);
  const content = h(
    "div",
    { class: "page" },
    gameTabs(app.games, game, ({ id }) => `daily/${id}`),
    illustrated(today, gameSketch(game)),
    daily.left_running &&
      resumeNotice("Your attempt from before midnight is still on.", daily.left_running),
    !daily.attempt && (await yesterdaysResult(app, daily)),
    fairPlayNotice(daily.attempt?.standing?.held),
    h(
      "div",
      { class: "columns" },
      daily.attempt?.status === "finished" && (await distributionPanel(game.id, daily.date)),
      leaders,
      share && panel("Share your result", share),
      panel("Archive", pastDays, h("a", { href: "daily/calendar" }, "Your calendar and streaks")),
    ),
    howToPlay(game),
  );
  return { title, content };
}

/** @param {App} app @param {Game} game @param {DailyPage} daily */
function attempt(app, game, daily) {
  const { attempt, streak } = daily;
  if (attempt?.status === "finished" && attempt.standing) {
    return [h("p", { class: "lead" }, outcome(attempt.standing, game)), dailyFigures(daily)];
  }
  if (attempt && attempt.status !== "lobby") {
    const resume = linkButton(`r/${attempt.code}`, "Resume", "primary");
    return [h("p", {}, "Your clock is running."), h("div", { class: "row" }, resume)];
  }
  const start = button("Start today’s deal", () => playDaily(app, game.id), { class: "primary" });
  return [
    h("p", {}, "Everyone gets the same cards and one attempt. The clock starts when you see them."),
    h(
      "div",
      { class: "row" },
      start,
      !!streak && h("b", {}, `Your streak: ${counted(streak, "day")}`),
    ),
  ];
}
