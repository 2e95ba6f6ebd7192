/** Leaderboards as tables. */

import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { briefOutcome } from "../ui/outcome.js";
import { rankingTable } from "../ui/people.js";

/** @import { Query } from "../app/api.js" */
/** @import { BoardEntry, Game, Leaderboard } from "../app/types.js" */

/**
 * @param {Game} game
 * @param {string} period or "ladder"
 * @param {Query} query
 * @param {string} [club] the id of a club, to rank its members alone
 * @returns {Promise<Leaderboard>}
 */
export function loadLeaderboard({ id }, period, query, club) {
  if (period === "ladder") return get(`ladder/${id}`, query);
  const path = period === "day" ? `daily/${id}/leaderboard` : `leaderboards/${id}/${period}`;
  return get(club ? `clubs/${club}/${path}` : path, query);
}

/** What a board ranks by. @param {BoardEntry} entry */
function rankingValue(entry) {
  return "rating" in entry ? `${entry.rating}` : entry.points.toLocaleString();
}

/** A page of a board, with the viewer's own row even if it is on another page.
 * @param {Leaderboard} board
 * @param {Game} game
 */
export function leaderboardTable({ entries, you, archived }, game) {
  const rows = [...entries];
  if (you && !entries.some(({ player }) => player === you.player)) {
    if ((you.place ?? 0) < (entries[0]?.place ?? 0)) rows.unshift(you);
    else rows.push(you);
  }
  const isLadder = rows.some((entry) => "rating" in entry);
  /** @param {BoardEntry} entry */
  const result = (entry) => [record(entry, game), archived && h("small", {}, replayOf(entry))];
  return rankingTable(rows, you?.player, [
    { title: isLadder ? "Races" : "Result", cell: result },
    { title: isLadder ? "Rating" : "Points", cell: rankingValue },
  ]);
}

/** @param {string} code @param {string} what names the game for a screen reader */
export function replayLink(code, what) {
  return h("a", { href: `r/${code}/replay`, "aria-label": `Replay ${what}` }, "Replay");
}

/** @param {BoardEntry} entry */
function replayOf(entry) {
  const hasMoves = "code" in entry && entry.moves > 0;
  return hasMoves && replayLink(entry.code, `${isolated(entry.name)}’s game`);
}

/** @param {BoardEntry} entry @param {Game} game */
function record(entry, game) {
  if ("rating" in entry) return entry.races;
  return "state" in entry ? briefOutcome(entry, game) : `Won ${entry.won} of ${entry.played}`;
}
