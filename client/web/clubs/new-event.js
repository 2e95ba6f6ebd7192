import { send } from "../app/api.js";
import { cleanNumbers } from "../app/input.js";
import { field, form, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { duration } from "../ui/format.js";
import { gameList } from "./game-list.js";
import { nameField } from "./settings.js";

/** @import { App } from "../app/app.js" */

const MAX_DEALS = 10;
const WEEK_MS = 7 * 86_400_000;
const MINUTES = [5, 10, 20, 30, 60, 120];

/** @param {App} app @param {string} club */
export function openNewEvent(app, club) {
  const name = nameField("Event name");
  const deals = gameList(app, { legend: "Deals", item: "deal", add: "Add a deal", max: MAX_DEALS });
  const opens = h("input", { type: "datetime-local" });
  const nextWeek = inputTime(new Date(Date.now() + WEEK_MS));
  const closes = h("input", { type: "datetime-local", required: true, value: nextWeek });
  const limit = select(
    MINUTES.map((minutes) => [`${minutes * 60}`, duration(minutes * 60)]),
    "7200",
  );
  const points = h("input", { placeholder: "Such as 10, 6, 4", autocomplete: "off" });
  const create = async () => {
    const { id } = await send(
      "POST",
      "clubs/{id}/events",
      { id: club },
      {
        name: name.input.value,
        games: deals.games(),
        opens_at: opens.value ? new Date(opens.value).toJSON() : undefined,
        closes_at: new Date(closes.value).toJSON(),
        time_limit: Number(limit.value),
        points: pointsByPlace(points.value),
      },
    );
    await app.router.go(`events/${id}`);
  };
  const more = [
    field("Opens (empty for now)", opens),
    field("Time limit for each deal", limit),
    field("Points by place (empty for the daily’s points)", points),
  ];
  const fields = [
    name.label,
    deals.element,
    field("Closes", closes),
    h("details", {}, h("summary", {}, "Opening, time limit and points"), more),
    h("button", { class: "primary" }, "Create the event"),
  ];
  openDialog("New event", form({ class: "stack" }, create, fields));
  name.input.focus();
}

/** @param {string} typed An example is "10, 6, 4". */
function pointsByPlace(typed) {
  const points = cleanNumbers(typed);
  if (points) return points.length ? points : undefined;
  throw new Error("Points are whole numbers, first place first, such as 10, 6, 4.");
}

/** Returns the local time in the form that a `datetime-local` field takes. @param {Date} date */
export function inputTime(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
