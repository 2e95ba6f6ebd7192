/** This module words a race's house rules and its last call. */

import { duration } from "../ui/format.js";

/** @import { RaceView } from "../types.js" */
/** @typedef {Pick<RaceView, "house_rules" | "last_call">} Rules */

/**
 * Returns a line such as "No undo · 30 s last call", which is empty under the usual rules.
 * @param {Rules} race
 */
export function houseRulesSummary({ house_rules: { undo, restart, auto }, last_call }) {
  const rules = [
    !undo && "No undo",
    !restart && "No restart",
    !auto && "No auto-play",
    last_call !== null && `${exactly(last_call)} last call`,
  ];
  return rules.filter(Boolean).join(" · ");
}

/** Returns what those rules mean for how a game ends. @param {Rules} race */
export function houseRulesEffects({ house_rules: { undo, restart }, last_call }) {
  const effects = [
    !undo && !restart && "Your game ends if you run out of moves.",
    last_call !== null && `The first win leaves the others ${exactly(last_call)}.`,
  ];
  return effects.filter(Boolean).join(" ");
}

/** `duration` rounds to minutes, which would turn 90 s into 2 min. @param {number} seconds */
export const exactly = (seconds) => (seconds % 60 === 0 ? duration(seconds) : `${seconds} s`);
