/** These dialogs set up a race or a practice game with other than the usual options. */

import { cleanNumber } from "../app/input.js";
import { hostRace, practise } from "../app/new-race.js";
import { firstToField, houseRuleFields } from "../match/fields.js";
import { earlierGamesLine } from "../statistics/earlier-games.js";
import { checkField, choice, field, form, numberOptions, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { capitalised, duration } from "../ui/format.js";

/** @import { App } from "../app/app.js" */
/** @import { Game, NewRace } from "../types.js" */

const HIGHEST_DEAL = 2 ** 33 - 1;
const GRADES = /** @type {const} */ (["easy", "medium", "hard"]);
const SEATS = [2, 3, 4, 5, 6, 8, 10, 20, 30];
const MINUTES = [3, 5, 10, 15, 20, 30, 40, 60];
const BOARDS = {
  hidden: "Nobody, until the end",
  host: "Only I, as I watch",
  everyone: "Everyone",
};
const BOARDS_CAVEATS = {
  hidden: "Spectators see progress, and then the last player’s board.",
  host: "The race is then unranked: it sets no records.",
  everyone: "The race is then unranked: it sets no records.",
};

/**
 * @param {App} app @param {Game} game
 * @param {Pick<NewRace, "seats" | "listed" | "first_to">} [preset] The dialog opens with these.
 */
export function openRaceOptions(app, game, preset = {}) {
  const seats = select(
    [
      ["", "Up to 100: I start the race"],
      ...numberOptions(SEATS, (count) => `${count}: it starts when all are ready`),
    ],
    `${preset.seats ?? ""}`,
  );
  const limits = new Set([...MINUTES.map((minutes) => minutes * 60), game.time_limit]);
  const limit = select(numberOptions([...limits], duration), `${game.time_limit}`);
  const watch = h("input", { type: "checkbox" });
  const listed = h("input", { type: "checkbox", checked: preset.listed });
  const bots = h("input", { type: "checkbox", checked: app.identity.player?.bot_account });
  const firstTo = firstToField(preset.first_to ?? undefined);
  const boards = boardsField(watch);
  const rules = houseRuleFields();
  const deal = dealFields(app, game);
  const create = () => {
    const request = {
      game: game.id,
      seats: Number(seats.value) || undefined,
      time_limit: Number(limit.value),
      listed: listed.checked,
      bots: bots.checked,
      first_to: firstTo.read(),
      boards: boards.read(),
      ...rules.read(),
      ...deal.read(),
    };
    return hostRace(app, request, { watch: watch.checked });
  };
  const fields = [
    field("Players", seats),
    h("div", { class: "row fields" }, firstTo.field, field("Time limit", limit)),
    h(
      "div",
      {},
      checkField("List it on the home page", listed),
      checkField("I only watch, as on a projector", watch),
      checkField("Allow bots, and play unranked", bots),
    ),
    boards.field,
    folded("Grade or deal number", deal.fields),
    folded("House rules", rules.fields),
    h("button", { class: "primary" }, "Create the race"),
  ];
  openDialog(`Race ${game.name}`, form({ class: "stack" }, create, fields));
}

/** @param {App} app @param {Game} game */
export function openPracticeOptions(app, game) {
  const deal = dealFields(app, game);
  const start = () => practise(app, { game: game.id, ...deal.read() });
  const submit = h("button", { class: "primary" }, "Deal the cards");
  openDialog(`Practise ${game.name}`, form({ class: "stack" }, start, deal.fields, submit));
}

/** @param {string} summary @param {HTMLElement[]} fields */
function folded(summary, fields) {
  return h("details", {}, h("summary", {}, summary), h("div", { class: "stack" }, fields));
}

/** @param {HTMLInputElement} watch Only a host who has no seat can see the boards. */
function boardsField(watch) {
  const boards = select(Object.entries(BOARDS));
  const caveat = h("small", { "aria-live": "polite" });
  const explain = () => setText(caveat, BOARDS_CAVEATS[read()]);
  const read = () => /** @type {keyof typeof BOARDS} */ (boards.value);
  boards.addEventListener("change", () => {
    if (read() === "host") watch.checked = true;
    explain();
  });
  explain();
  return { field: h("div", {}, field("Who may see the boards", boards), caveat), read };
}

/** @param {App} app @param {Game} game */
function dealFields(app, game) {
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
    fields: [
      grades,
      h(
        "div",
        {},
        field("Or a deal number", number),
        caveat,
        earlierGamesLine(app, game, number, HIGHEST_DEAL),
      ),
      h("a", { href: `layout/${game.id}` }, "Paste a layout"),
    ],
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
