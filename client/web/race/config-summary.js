/** What kind of race this is, in words. */

import { capitalised, day, duration, isolated } from "../ui/format.js";
import { dealName } from "../ui/outcome.js";

/** @import { ClubEvent, RaceView } from "../types.js" */

const DAY_S = 24 * 60 * 60;

/** @param {RaceView} race @param {ClubEvent | null} event */
function title(race, event) {
  if (race.kind === "event") return event ? isolated(event.name) : "Club event";
  if (race.kind === "quick_match") return "Rated match";
  if (race.standings.some(({ kind }) => kind === "ghost")) return "Against a ghost";
  if (race.standings.some(({ kind }) => kind === "bot")) return "Against a bot";
  if (race.daily) return `Daily of ${day(race.daily)}`;
  if (race.kind === "practice") return "Practice";
  return race.round > 1 ? `Round ${race.round}` : "Race";
}

/** @param {RaceView} race @param {ClubEvent | null} event */
function whichDeal({ code, kind, deal }, event) {
  const ofEvent = event?.deals.find(({ attempt }) => attempt?.code === code);
  if (ofEvent) return `Deal ${ofEvent.number} of ${event?.deals.length}`;
  if (!deal || kind === "daily" || kind === "event") return null;
  return dealName(deal);
}

/** @param {RaceView} race @param {ClubEvent | null} event */
export function configSummary(race, event) {
  const parts = [
    title(race, event),
    whichDeal(race, event),
    race.grade && capitalised(race.grade),
    race.time_limit < DAY_S && `${duration(race.time_limit)} limit`,
  ];
  return parts.filter(Boolean).join(" · ");
}
