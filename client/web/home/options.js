/** These dialogs set up a race or a practice game with other than the usual options. */

import { cleanNumber } from "../app/input.js";
import { hostRace, practise } from "../app/new-race.js";
import { choice, field, form, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { capitalised, duration } from "../ui/format.js";

/** @import { App } from "../app/app.js" */
/** @import { Game, NewRace } from "../types.js" */

const HIGHEST_DEAL = 2 ** 33 - 1;
const GRADES = /** @type {const} */ (["easy", "medium", "hard"]);
const SEATS = [2, 3, 4, 5, 6, 8, 10, 20, 30];
const MINUTES = [3, 5, 10, 15, 20, 30, 40, 60];

/** @param {App} app @param {Game} game */
export function openRaceOptions(app, game) {
  const seats = select([
    ["", "Up to 100: I start the race"],
    ...options(SEATS, (count) => `${count}: it starts when all are ready`),
  ]);
  const limits = new Set([...MINUTES.map((minutes) => minutes * 60), game.time_limit]);
  const limit = select(options([...limits], duration), `${game.time_limit}`);
  const watch = h("input", { type: "checkbox" });
  const deal = dealFields();
  const create = () => {
    const size = { seats: Number(seats.value) || undefined, time_limit: Number(limit.value) };
    return hostRace(app, { game: game.id, ...size, ...deal.read() }, { watch: watch.checked });
  };
  const fields = [
    field("Players", seats),
    field("Time limit", limit),
    ...deal.fields,
    h("label", { class: "check" }, watch, "I only watch, as on a classroom’s projector"),
    h("button", { class: "primary" }, "Create the race"),
  ];
  openDialog(`Race ${game.name}`, form({ class: "stack" }, create, fields));
}

/** @param {App} app @param {Game} game */
export function openPracticeOptions(app, game) {
  const deal = dealFields();
  const start = () => practise(app, { game: game.id, ...deal.read() });
  const submit = h("button", { class: "primary" }, "Deal the cards");
  openDialog(`Practise ${game.name}`, form({ class: "stack" }, start, deal.fields, submit));
}

function dealFields() {
  /** @type {NewRace["grade"]} */
  let grade;
  const labels = GRADES.map((each) => /** @type {[string, string]} */ ([each, capitalised(each)]));
  const grades = choice("Grade", [["any", "Any"], ...labels], "any", (chosen) => {
    grade = GRADES.find((each) => each === chosen);
  });
  const number = h("input", { inputmode: "numeric", placeholder: "Such as 617" });
  number.addEventListener("input", () => {
    grades.disabled = number.value.trim() !== "";
  });
  const caveat = h(
    "small",
    { class: "muted" },
    "A numbered deal sets no record, and may be unwinnable.",
  );
  return {
    fields: [grades, h("div", {}, field("Or a deal number", number), caveat)],
    read() {
      if (grades.disabled) return { deal: { number: dealNumber(number.value) } };
      return { grade };
    },
  };
}

/** @param {string} typed Examples are "617" and "#11,982". */
function dealNumber(typed) {
  const number = cleanNumber(typed);
  if (number && number <= HIGHEST_DEAL) return number;
  throw new Error(
    `A deal number is a whole number from 1 to ${HIGHEST_DEAL.toLocaleString("en")}.`,
  );
}

/**
 * @param {number[]} values
 * @param {(value: number) => string} label
 * @returns {[string, string][]}
 */
function options(values, label) {
  return values.map((value) => [`${value}`, label(value)]);
}
