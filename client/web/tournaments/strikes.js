/** This module lets a club's organiser strike the results of the club's tournament. */

import { get } from "../app/api.js";
import { strikesPanel } from "../clubs/strikes.js";

/** @import { Tournament } from "../types.js" */

/** It says what a strike does, in each format. */
export const STRIKE_EFFECTS = {
  league: "It then earns no points, and the others in its round move up.",
  knockout: "They are disqualified and placed last, and their opponent takes the tie.",
};

/**
 * Returns the panel of struck results, or null if the tournament is not a club's.
 * @param {import("../app/app.js").App} app @param {import("./live.js").LiveTournament} live
 * @param {AbortSignal} signal
 */
export async function clubStrikes(app, live, signal) {
  const { id, club, format } = live.data;
  if (!club) return null;
  const contest = {
    query: { tournament: id },
    results: () => resultsOf(live.data),
    effect: STRIKE_EFFECTS[format],
    refresh: () => live.refresh(),
  };
  return strikesPanel(app, await get("clubs/{id}", { id: club.id }), contest, signal);
}

/** Lists each player's results in the races that are over. @param {Tournament} tournament */
function resultsOf({ standings, schedule }) {
  return standings.flatMap(({ player, name, scores }) =>
    schedule.flatMap(({ number, race, ties }) => {
      const tie = ties.find(({ players }) => players.includes(player));
      const races = tie?.races ?? (race && scores[number - 1] ? [race] : []);
      return races.flatMap(({ code, state }, index) => {
        const part = `round ${number}${races.length > 1 ? `, race ${index + 1}` : ""}`;
        return code && state === "finished" ? { player, name, code, part } : [];
      });
    }),
  );
}
