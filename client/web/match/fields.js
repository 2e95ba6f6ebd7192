/** These fields set a race's length and rules. Each comes with a function that reads it. */

import { checkField, field, numberOptions, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { duration } from "../ui/format.js";

const WINS = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const LAST_CALLS = [15, 30, 60, 120, 300];

/** Returns the choice between a single race and a match. @param {number} [chosen] */
export function firstToField(chosen) {
  const matches = numberOptions(WINS, (wins) => `First to ${wins} wins`);
  const length = select([["", "One race"], ...matches], `${chosen ?? ""}`);
  return { field: field("Length", length), read: () => Number(length.value) || null };
}

/** @param {string} [noLastCall] It says what happens if no last call is chosen. */
export function houseRuleFields(noLastCall = "The rest of the time limit") {
  const [undo, restart, auto] = [1, 2, 3].map(() => h("input", { type: "checkbox" }));
  const lastCall = select([["", noLastCall], ...numberOptions(LAST_CALLS, duration)]);
  const bans = [
    checkField("No undo", undo),
    checkField("No restart", restart),
    checkField("No auto-play", auto),
  ];
  return {
    fields: [h("div", {}, bans), field("Last call after the first win", lastCall)],
    read: () => ({
      house_rules: { undo: !undo.checked, restart: !restart.checked, auto: !auto.checked },
      last_call: Number(lastCall.value) || null,
    }),
  };
}
