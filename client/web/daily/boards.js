/** Leaderboards as tables. */

import { get } from "../app/api.js";
import { dataTable, placeBadge } from "../ui/layout.js";
import { briefOutcome } from "../ui/outcome.js";
import { personLink } from "../ui/people.js";

/** @import { Query } from "../app/api.js" */
/** @import { BoardEntry, Game, Leaderboard } from "../app/types.js" */
/** @import { Column } from "../ui/layout.js" */

/** @param {Game} game @param {string} period @param {Query} query @returns {Promise<Leaderboard>} */
export function loadBoard(game, period, query) {
  const daily = period === "day";
  return get(daily ? `daily/${game.id}/leaderboard` : `leaderboards/${game.id}/${period}`, query);
}

/** A page of a board, with the viewer's own row even if it is on another page.
 * @param {Leaderboard} board
 * @param {Game} game
 */
export function boardTable({ entries, you }, game) {
  const isMine = (/** @type {BoardEntry} */ entry) => entry.player === you?.player;
  const rows = [...entries];
  if (you && !entries.some(isMine)) {
    if ((you.place ?? 0) < (entries[0]?.place ?? 0)) rows.unshift(you);
    else rows.push(you);
  }
  /** @type {Column<BoardEntry>[]} */
  const columns = [
    { title: "Place", cell: (entry) => placeBadge(entry.place) },
    { title: "Player", cell: (entry) => personLink(entry, you?.player), kind: "main" },
    {
      title: "Result",
      cell: (entry) =>
        "state" in entry ? briefOutcome(entry, game) : `Won ${entry.won} of ${entry.played}`,
    },
    { title: "Points", cell: (entry) => entry.points.toLocaleString() },
  ];
  return dataTable(columns, rows, isMine);
}
