/** This module loads leaderboards and shows them as tables. */

import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { briefOutcome } from "../ui/outcome.js";
import { rankingTable } from "../ui/people.js";

/** @import { Game, Leaderboard, LeaderboardEntry, Params } from "../types.js" */

/** The board of all games together takes a game's place in addresses and tabs. */
export const OVERALL = { id: "overall", name: "Overall" };

/**
 * @param {Pick<Game, "id">} game It may be `OVERALL`.
 * @param {string} period It is "day", "week", "month", "all" or "ladder".
 * @param {Omit<Params<"GET", "daily/{game}/leaderboard">, "game">} query
 * @param {string} [club] With a club's id, only its members are ranked.
 * @returns {Promise<Leaderboard>}
 */
export function loadLeaderboard(game, period, query, club) {
  if (game === OVERALL) {
    return club
      ? get("clubs/{id}/leaderboards/overall/{period}", { id: club, period, ...query })
      : get("leaderboards/overall/{period}", { period, ...query });
  }
  const params = { game: game.id, ...query };
  if (period === "ladder") return get("ladder/{game}", params);
  if (period === "day") {
    return club
      ? get("clubs/{id}/daily/{game}/leaderboard", { id: club, ...params })
      : get("daily/{game}/leaderboard", params);
  }
  return club
    ? get("clubs/{id}/leaderboards/{game}/{period}", { id: club, period, ...params })
    : get("leaderboards/{game}/{period}", { period, ...params });
}

/** Returns the value that a leaderboard ranks by. @param {LeaderboardEntry} entry */
function rankingValue(entry) {
  return "rating" in entry ? `${entry.rating}` : entry.points.toLocaleString();
}

/**
 * Returns a page of a leaderboard, with the viewer's own row even if it is on another page.
 * @param {Leaderboard} board @param {Game} game
 */
export function leaderboardTable(board, game) {
  const { entries, you } = board;
  const archived = "archived" in board && board.archived;
  const rows = [...entries];
  if (you && !entries.some(({ player }) => player === you.player)) {
    if ((you.place ?? 0) < (entries[0]?.place ?? 0)) rows.unshift(you);
    else rows.push(you);
  }
  const isLadder = rows.some((entry) => "rating" in entry);
  /** @param {LeaderboardEntry} entry */
  const result = (entry) => [record(entry, game), archived && h("small", {}, replayOf(entry))];
  return rankingTable(rows, you?.player, [
    { title: isLadder ? "Races" : "Result", cell: result },
    { title: isLadder ? "Rating" : "Points", cell: rankingValue },
  ]);
}

/** @param {string} code @param {string} what It names the game for a screen reader. */
export function replayLink(code, what) {
  return h("a", { href: `r/${code}/replay`, "aria-label": `Replay ${what}` }, "Replay");
}

/** @param {LeaderboardEntry} entry */
function replayOf(entry) {
  const hasMoves = "code" in entry && entry.moves > 0;
  if (!hasMoves) return null;
  const what = `${isolated(entry.name)}’s game`;
  const review = { href: `r/${entry.code}/review`, "aria-label": `Review ${what}` };
  return [replayLink(entry.code, what), " · ", h("a", review, "Review")];
}

/** @param {LeaderboardEntry} entry @param {Game} game */
function record(entry, game) {
  if ("rating" in entry) return entry.races;
  return "state" in entry ? briefOutcome(entry, game) : `Won ${entry.won} of ${entry.played}`;
}
