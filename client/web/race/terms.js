/** What kind of race this is, in words. */

import { capitalised, day, duration } from "../ui/format.js";

/** @import { Race } from "../app/types.js" */

const DAY_S = 24 * 60 * 60;

/** @param {Race} race */
export function occasion(race) {
  if (race.daily) return `Daily of ${day(race.daily)}`;
  if (race.seats === 1) return "Practice";
  return race.round > 1 ? `Round ${race.round}` : "Race";
}

/** @param {Race} race */
export function terms(race) {
  const parts = [
    occasion(race),
    race.deal?.number && `Deal ${race.deal.number}`,
    race.grade && capitalised(race.grade),
    race.time_limit < DAY_S && `${duration(race.time_limit)} limit`,
  ];
  return parts.filter(Boolean).join(" · ");
}
