/** This module names a tournament's rounds and races. */

import { isolated } from "../ui/format.js";

/** @import { RaceView, Tournament, TournamentSummary } from "../types.js" */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {Pick<TournamentSummary, "format" | "rounds">} tournament @param {number} round */
export function roundName({ format, rounds }, round) {
  if (format === "league") return `Round ${round} of ${rounds}`;
  return LAST_ROUNDS[rounds - round] ?? `Round of ${2 ** (rounds - round + 1)}`;
}

/** Says where in its tournament a race is. @param {Tournament} tournament @param {RaceView} race */
export function raceTitle(tournament, { code, round, first_to }) {
  const own = tournament.schedule.find(({ race, ties }) =>
    [race, ...ties.flatMap(({ races }) => races)].some((each) => each?.code === code),
  );
  const inTie = (first_to ?? 1) > 1 || round > 1 ? `, race ${round}` : "";
  const name = isolated(tournament.name);
  return own ? `${name} · ${roundName(tournament, own.number)}${inTie}` : name;
}
