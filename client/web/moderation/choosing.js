/** These parts let someone choose what to report or to strike. */

import { select } from "../ui/controls.js";
import { spokenName } from "../ui/people.js";

/** @param {import("./report-button.js").Listed} who */
export function resultLabel(who) {
  return `${spokenName(who)}’s result${who.part ? ` in ${who.part}` : ""}`;
}

/**
 * Returns a menu whose value is an index. Nothing is chosen at first, so nobody is named by mistake.
 * @param {string[]} labels
 */
export function menuOf(labels) {
  /** @type {[string, string][]} */
  const options = labels.map((label, index) => [`${index}`, label]);
  return select([["", "Choose…"], ...options], "", { required: true });
}
