/** This module holds all that differs between the kinds of race. `race.kind` picks the row. */

/** @import { RaceKind, RaceView } from "../types.js" */

/**
 * @typedef {object} KindRules
 * @property {string} name A list of races calls the kind by this name.
 * @property {string} [title] The race's own page calls it this instead.
 * @property {"open" | "matched" | "scheduled" | "private"} lobby Anyone with the link may sit in an
 *   open lobby, the queue fills a matched one, a tournament calls players to a scheduled one, and a
 *   private one waits only for its own player.
 * @property {"new_deal" | "rematch" | "queue" | "leaderboard" | "event" | "ghost" | "tournament"} next
 *   The results offer this way on.
 * @property {boolean} [solo] The player has no opponent, not even a ghost.
 * @property {boolean} [hosted] A host runs the race, and its rematches add up to a series.
 * @property {boolean} [reactions] People may send each other reactions.
 * @property {boolean} [rated] The result changes the players' ratings.
 * @property {boolean} [hints] The player may ask the solver for a hint.
 * @property {boolean} [attempt] The race is a player's one attempt at a deal that others play too.
 * @property {boolean} [daily] That deal has a date, a page of its own and a result to share.
 * @property {string} [resignWarning] The question before a resignation adds this sentence.
 */

/** @type {Record<RaceKind, KindRules>} */
export const KINDS = {
  practice: { name: "Practice", lobby: "private", next: "new_deal", solo: true, hints: true },
  friendly: { name: "Race", lobby: "open", next: "rematch", hosted: true, reactions: true },
  quick_match: {
    name: "Quick match",
    title: "Rated match",
    lobby: "matched",
    next: "queue",
    rated: true,
    reactions: true,
    resignWarning: "It counts for your rating.",
  },
  daily: {
    name: "Daily",
    lobby: "private",
    next: "leaderboard",
    solo: true,
    attempt: true,
    daily: true,
    resignWarning: "There is no second attempt today.",
  },
  event: {
    name: "Club event",
    lobby: "private",
    next: "event",
    solo: true,
    attempt: true,
    resignWarning: "There is no second attempt at this deal.",
  },
  ghost: { name: "Ghost race", lobby: "private", next: "ghost" },
  tournament: {
    name: "Tournament",
    lobby: "scheduled",
    next: "tournament",
    reactions: true,
    resignWarning: "It counts in the tournament.",
  },
};

/** Returns the ghost's or the bot's standing in a ghost race. @param {RaceView} race */
export function ghostOf({ kind, standings }) {
  return kind === "ghost" ? standings.find((each) => each.kind !== "person") : undefined;
}
