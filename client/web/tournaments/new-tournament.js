/** This dialog makes a tournament. A name is all that it needs. */

import { send } from "../app/api.js";
import { gameList } from "../clubs/game-list.js";
import { inputTime } from "../clubs/new-event.js";
import { nameField } from "../clubs/settings.js";
import { houseRuleFields } from "../match/fields.js";
import { exactly } from "../race/house-rules.js";
import { choice, field, form, numberOptions, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { counted } from "../ui/format.js";

/** @import { App } from "../app/app.js" */
/** @import { Repeat } from "../types.js" */

const HOUR_MS = 3_600_000;
const MAX_GAMES = 6;
const FORMATS = {
  knockout: "Players meet in pairs, and the winner goes on. For 2 to 256.",
  league: "Everyone plays every round, for points. For up to 100.",
};
/** @type {Repeat["every"][]} */
const PERIODS = ["daily", "weekly"];

/** @param {App} app @param {string} [club] Without a club's id, the tournament is public. */
export function openNewTournament(app, club) {
  const name = nameField("Tournament name");
  const format = formatFields();
  const games = gameList(app, {
    legend: "Game",
    item: "round",
    add: "Rotate with another game",
    max: MAX_GAMES,
  });
  const start = startFields();
  const more = moreFields();
  const create = async () => {
    const rotation = games.games();
    const body = { name: name.input.value, game: rotation[0], games: rotation, club };
    const choices = { ...format.read(), ...start.read(), ...more.read() };
    await app.identity.signIn();
    const { id } = await send("POST", "tournaments", {}, { ...body, ...choices });
    await app.router.go(`tournaments/${id}`);
  };
  const fields = [
    name.label,
    ...format.fields,
    games.element,
    ...start.fields,
    h("details", {}, h("summary", {}, "Breaks, time limits and house rules"), more.fields),
    h("small", {}, club ? "Only the club’s members see it." : "Anyone can find it and enter."),
    h("button", { class: "primary" }, "Create the tournament"),
  ];
  openDialog("New tournament", form({ class: "stack" }, create, fields));
  name.input.focus();
}

function formatFields() {
  /** @type {keyof typeof FORMATS} */
  let format = "knockout";
  const firstTo = numbers(upTo(10), (wins) => `First to ${counted(wins, "win")}`, 1);
  const rounds = numbers(upTo(30), (count) => counted(count, "round"), 3);
  const lengths = { knockout: field("Each tie", firstTo), league: field("Length", rounds) };
  const about = h("small");
  /** @param {string} chosen */
  const choose = (chosen) => {
    format = chosen === "league" ? "league" : "knockout";
    for (const [each, element] of Object.entries(lengths)) element.hidden = each !== format;
    setText(about, FORMATS[format]);
  };
  choose(format);
  /** @type {[string, string][]} */
  const options = [
    ["knockout", "Knockout"],
    ["league", "League"],
  ];
  const formats = h("div", {}, choice("Format", options, format, choose), about);
  return {
    fields: [formats, ...Object.values(lengths)],
    read: () =>
      format === "league"
        ? { format, rounds: Number(rounds.value) }
        : { format, first_to: Number(firstTo.value) },
  };
}

function startFields() {
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const soon = new Date(Date.now() + 1.5 * HOUR_MS);
  soon.setMinutes(0);
  const at = h("input", {
    type: "datetime-local",
    required: true,
    min: inputTime(new Date()),
    value: inputTime(soon),
  });
  const repeat = select([
    ["", "Never"],
    ["daily", "Daily"],
    ["weekly", "Weekly"],
  ]);
  const timed = h(
    "fieldset",
    { class: "stack", hidden: true, disabled: true },
    field("Date and time", at),
    field("Repeat", repeat),
    h("small", {}, `The time is that of ${zone.replaceAll("_", " ")}, in summer and winter.`),
  );
  /** @type {[string, string][]} */
  const options = [
    ["word", "When I say"],
    ["time", "At a set time"],
  ];
  const when = choice("Start", options, "word", (chosen) => {
    timed.disabled = chosen === "word";
    timed.hidden = timed.disabled;
  });
  return {
    fields: [when, timed],
    read() {
      if (timed.disabled) return {};
      const every = PERIODS.find((period) => period === repeat.value);
      return { starts_at: new Date(at.value).toJSON(), repeat: every && { every, zone } };
    },
  };
}

function moreFields() {
  const orElse = (/** @type {string} */ zero) => (/** @type {number} */ seconds) =>
    seconds ? exactly(seconds) : zero;
  const pause = numbers([0, 15, 30, 60, 120, 300, 600, 1800, 3600], orElse("None"), 30);
  const ready = numbers([60, 90, 120, 180, 300, 600, 900], exactly, 90);
  const limit = numbers([0, 180, 300, 600, 900, 1200, 1800], orElse("The game’s usual"), 0);
  const houseRules = houseRuleFields("1 min, or 3 in a league");
  return {
    fields: [
      field("Break between rounds", pause),
      field("Time to come to a race", ready),
      field("Time limit for each race", limit),
      ...houseRules.fields,
    ],
    read: () => ({
      break_seconds: Number(pause.value),
      ready_seconds: Number(ready.value),
      time_limit: Number(limit.value) || undefined,
      ...houseRules.read(),
    }),
  };
}

/** @param {number[]} values @param {(value: number) => string} label @param {number} chosen */
function numbers(values, label, chosen) {
  return select(numberOptions(values, label), `${chosen}`);
}

/** @param {number} last */
function upTo(last) {
  return Array.from({ length: last }, (_, index) => index + 1);
}
