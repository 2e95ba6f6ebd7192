/** This module says in words what a tournament is, and where it stands. */

import { exactly, houseRulesEffects, houseRulesSummary } from "../race/house-rules.js";
import { counted, localMoment, ordinal } from "../ui/format.js";
import { spokenName } from "../ui/people.js";
import { roundName } from "./round-names.js";

/** @import { Tie, Tournament, TournamentStanding, TournamentSummary } from "../types.js" */

const CANCELLED = {
  by_organiser: "The organiser cancelled it.",
  too_few: "It was cancelled, since too few had entered.",
  not_started: "It was cancelled, since it was never started.",
  organiser_gone: "It was cancelled, since its organiser has gone.",
};
const DEPARTURES = {
  withdrew: "withdrew",
  removed: "removed",
  banned: "banned",
  deleted: "left",
  left_club: "left the club",
};
const TIE_REASONS = {
  wins: "",
  bye: "",
  forfeit: "By forfeit",
  both_absent: "Neither came: higher seed",
  tied_races: "Three tied races: higher seed",
};

/** @param {TournamentSummary} tournament */
export function formatName({ format, rounds, first_to }) {
  if (format === "league") return `League of ${counted(rounds, "round")}`;
  return first_to && first_to > 1 ? `Knockout, first to ${first_to}` : "Knockout";
}

/** Returns where a tournament stands, briefly enough for a list. @param {TournamentSummary} each */
export function timing(each) {
  const { status, starts_at, ended_at, repeat } = each;
  if (status === "cancelled") return "Cancelled";
  if (status === "finished") return `Ended ${localMoment(ended_at ?? "")}`;
  if (status === "running") return `Live: ${roundName(each, Math.max(1, each.round))}`;
  if (!starts_at) return "Open for entries";
  return `${localMoment(starts_at)}${repeat ? `, ${repeat.every}` : ""}`;
}

/**
 * Returns what is happening now, and the time of what happens next if that is set.
 * @param {Tournament} tournament
 * @returns {{text: string, next?: {what: string, at: string}}}
 */
export function progress(tournament) {
  const { status, starts_at, next_round_at, round, paused, repeat } = tournament;
  if (status === "cancelled")
    return { text: CANCELLED[tournament.cancelled_because ?? "by_organiser"] };
  if (status === "finished") return { text: `${timing(tournament)}.` };
  if (status === "open" && starts_at) {
    const text = `${localMoment(starts_at)}${repeat ? `, and ${repeat.every} after that` : ""}.`;
    return { text, next: { what: "Starts in", at: starts_at } };
  }
  if (status === "open")
    return { text: `It starts when ${spokenName(tournament.organiser)} says so.` };
  if (round === 0 && !paused) return { text: "Dealing the first round…" };
  if (!next_round_at) {
    const pause = paused ? " The organiser has called a pause after it." : "";
    return { text: `Now playing: ${roundName(tournament, round)}.${pause}` };
  }
  const text = `${paused ? "Paused. " : ""}Next: ${roundName(tournament, round + 1)}.`;
  return { text, next: { what: paused ? "Resumes within" : "Starts in", at: next_round_at } };
}

/**
 * Returns what the viewer should know of their own part.
 * @param {Tournament} tournament @param {TournamentStanding | undefined} mine
 */
export function ownPart({ status, format, your_race, standings }, mine) {
  if (!mine || status === "cancelled") return "";
  if (mine.left === "removed") return "The organiser removed you.";
  if (status === "finished") return `You came ${ordinal(mine.place)} of ${standings.length}.`;
  if (mine.left) return "You have left this tournament.";
  if (!mine.active) return "You are out, but can watch the rest.";
  if (your_race) return "";
  const when = status === "open" ? "first" : "next";
  const wait = format === "knockout" && status === "running" ? "still in" : "in";
  return `You are ${wait}. Keep this site open, and it takes you to your ${when} race.`;
}

/** @param {TournamentStanding} standing */
export function standingNote({ left, disqualified, held }) {
  if (left) return DEPARTURES[left];
  if (disqualified) return "disqualified";
  return held ? "held" : undefined;
}

/** @param {Tie} tie */
export function tieReason({ reason }) {
  return reason ? TIE_REASONS[reason] : "";
}

/** Returns the rules that the tournament is played by, a sentence each. @param {Tournament} each */
export function rulesOf(each) {
  const { format, first_to, house_rules, time_limit } = each;
  const ready = exactly(each.ready_seconds);
  const barred = houseRulesSummary({ house_rules, last_call: null });
  const scoring =
    format === "league"
      ? [
          "In each round everyone races the same deal at the same moment. Latecomers join the next round.",
          "First place earns a point for each player in the round, and each later place one fewer.",
          "Equal points go to the most firsts, then the most seconds and so on, then the latest round.",
          `Whoever is not ready within ${ready} misses the round.`,
        ]
      : [
          `Each tie is played on fresh deals of its own, and the first to ${counted(first_to ?? 1, "win")} goes on.`,
          "Players are seeded by rating, and the top seeds get any byes.",
          `Whoever is not ready within ${ready} forfeits. If neither comes, or after three tied races, the higher seed goes on.`,
        ];
  return [
    ...scoring,
    barred && `${barred}.`,
    houseRulesEffects(each),
    time_limit && `A race lasts at most ${exactly(time_limit)}.`,
    each.break_seconds > 0 && `There is a break of ${exactly(each.break_seconds)} between rounds.`,
  ].filter(Boolean);
}
