/** This module sums up a race's kind, deal, grade and time limit in one line. */

import { raceTitle } from "../tournaments/round-names.js";
import { capitalised, day, duration, isolated } from "../ui/format.js";
import { dealName } from "../ui/outcome.js";
import { ghostOf, KINDS } from "./kinds.js";

/** @import { ClubEvent, Deal, RaceView } from "../types.js" */
/** @import { Contest } from "./contest.js" */

const DAY_S = 24 * 60 * 60;

/** @param {RaceView} race @param {ClubEvent | null} event */
function title(race, event) {
  const { name, title = name, hosted, daily } = KINDS[race.kind];
  const ghost = ghostOf(race);
  if (event) return isolated(event.name);
  if (ghost) return `Against a ${ghost.kind}`;
  if (daily && race.daily) return `${title} of ${day(race.daily)}`;
  if (race.match) return `${hosted ? "Match" : title}, race ${race.round}`;
  return hosted && race.round > 1 ? `Round ${race.round}` : title;
}

/** @param {Deal} deal @param {boolean} branched */
export function describeDeal(deal, branched) {
  if (branched) return "From a position";
  return deal.layout ? "Pasted layout" : dealName(deal);
}

/** @param {RaceView} race @param {ClubEvent | null} event */
function whichDeal({ code, kind, deal, branched }, event) {
  const ofEvent = event?.deals.find(({ attempt }) => attempt?.code === code);
  if (ofEvent) return `Deal ${ofEvent.number} of ${event?.deals.length}`;
  if (!deal || KINDS[kind].attempt) return null;
  return describeDeal(deal, branched);
}

/** @param {RaceView} race @param {Contest} contest */
export function configSummary(race, { event, tournament }) {
  const parts = [
    tournament ? raceTitle(tournament, race) : title(race, event),
    whichDeal(race, event),
    race.grade && capitalised(race.grade),
    race.time_limit < DAY_S && `${duration(race.time_limit)} limit`,
  ];
  return parts.filter(Boolean).join(" · ");
}
