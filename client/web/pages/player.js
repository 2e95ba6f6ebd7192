import { get } from "../app/api.js";
import { streakBadge } from "../daily/status.js";
import { ratingsPanel } from "../match/history.js";
import { relationRow } from "../people/relation.js";
import { matchesAgainst, matchesPanel } from "../player/matches.js";
import { resultList } from "../player/results.js";
import { progressPanel } from "../statistics/progress.js";
import { podiums } from "../tournaments/tiles.js";
import { h } from "../ui/dom.js";
import { raceTime } from "../ui/format.js";
import { banner, dataTable, figures, panel } from "../ui/layout.js";
import { claimedMark, labelledName, spokenName } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { GameStats, Result } from "../types.js" */
/** @import { Column } from "../ui/layout.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params: { id }, signal }) {
  const you = app.identity.id;
  const [player, stats, versus, results, relation, matches, matchFigures, medals] =
    await Promise.all([
      get("players/{id}", { id }),
      get("players/{id}/stats", { id }),
      you && you !== id ? get("players/{id}/versus/{other}", { id: you, other: id }) : null,
      resultList(app, id),
      relationRow(app, id, signal),
      matchesPanel(app, id),
      matchesAgainst(app, id),
      podiums(app, id),
    ]);
  const played = stats.games.filter((game) => game.played > 0);
  /** @param {"played" | "won"} count */
  const total = (count) => played.reduce((sum, game) => sum + game[count], 0);
  /** @type {Parameters<typeof figures>[0]} */
  const summary = [
    ["Played", total("played")],
    ["Solved", total("won")],
  ];
  if (versus && versus.wins + versus.losses + versus.ties > 0) {
    const ties = versus.ties ? `, ${versus.ties} tied` : "";
    summary.push(["You against them", `${versus.wins}–${versus.losses}${ties}`]);
  }
  summary.push(...matchFigures);
  const about =
    player.bot_account && id !== you
      ? h("p", {}, "A program plays on this account. Its games count in no ranking or statistic.")
      : figures(summary);
  const name = [labelledName(player), " ", player.claimed && claimedMark()];
  const content = h(
    "div",
    { class: "page" },
    banner(id === you ? "Your page" : "Player", name, about, relation),
    medals,
    await ratingsPanel(app, player),
    played.length > 0 && progressPanel(app, id, played),
    played.length > 0 && panel("Best times", byGame(app, played)),
    matches,
    panel("History", results),
  );
  return { title: spokenName(player), content };
}

/** @param {App} app @param {GameStats[]} games */
function byGame(app, games) {
  /** @param {Result} result */
  const time = ({ code, standing }) =>
    h("a", { href: `r/${code}/watch` }, raceTime(standing.time_ms ?? 0));
  /** @type {Column<GameStats>[]} */
  const columns = [
    {
      title: "Game",
      cell: (row) => [app.game(row.game).name, " ", streakBadge(row.streak)],
      kind: "main",
    },
    { title: "Solved", cell: (row) => `${row.won} of ${row.played}` },
    { title: "Best", cell: ({ best }) => (best.length ? time(best[0]) : "–") },
    {
      title: "Next best",
      cell: ({ best }) => h("span", { class: "row end" }, best.slice(1).map(time)),
      kind: "minor",
    },
  ];
  return dataTable(columns, games);
}
