import { get } from "../app/api.js";
import { practise } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capitalised, clock, counted, day } from "../ui/format.js";
import { growingTable } from "../ui/layout.js";
import { replayLink } from "./leaderboard.js";
import { shareWon } from "./wording.js";

/** @import { ArchivedDay, Game } from "../types.js" */

const PAGE = 7;

/**
 * Returns a table of past dailies, to watch or to play unranked.
 * @param {import("../app/app.js").App} app @param {Game} game
 */
export function archive(app, game) {
  /** @type {import("../ui/layout.js").Column<ArchivedDay>[]} */
  const columns = [
    {
      title: "Day",
      cell: ({ date, players }) => {
        const board = { href: `leaderboards/${game.id}/day?date=${date}` };
        return [day(date), h("small", {}, h("a", board, counted(players, "result")))];
      },
      kind: "main",
    },
    { title: "Grade", cell: ({ grade }) => capitalised(grade), kind: "minor" },
    {
      title: "Won",
      cell: (past) => [
        past.players > 0 && shareWon(past),
        past.median_ms !== null && h("small", {}, `median ${clock(past.median_ms)}`),
      ],
    },
    {
      title: "Best",
      cell: ({ date, best }) => best && replayLink(best, `the best game of ${day(date)}`),
    },
    {
      title: "Deal",
      cell: ({ date, deal }) =>
        button("Play", () => practise(app, { game: game.id, deal }), {
          class: "small",
          "aria-label": `Play the deal of ${day(date)}`,
        }),
    },
  ];
  /** @param {string | null} before */
  const load = async (before) => {
    const { days } = await get("daily/{game}/archive", { game: game.id, before, limit: PAGE + 1 });
    return { rows: days.slice(0, PAGE), next: days.length > PAGE ? days[PAGE - 1].date : null };
  };
  return growingTable(columns, load, "Each daily comes here when its day is over, free to play.");
}
