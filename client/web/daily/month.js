/** This module draws a month of dailies, with a mark for each game that was played. */

import { button, iconLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { addDays, day } from "../ui/format.js";

/** @import { App } from "../app/app.js" */
/** @import { Calendar, CalendarDay } from "../types.js" */

const OUTCOMES = { won: "won", lost: "not won", held: "held" };

/** @param {string} date */
export const addressOf = (date) => `daily/calendar?date=${date}`;

/** @param {string} date @param {Intl.DateTimeFormatOptions} parts */
const named = (date, parts) => new Date(date).toLocaleDateString([], { ...parts, timeZone: "UTC" });

/** @param {App} app @param {Calendar} calendar @param {(date: string) => unknown} choose */
export function monthPanel(app, { days, today, first }, choose) {
  const [start, end] = [days[0].date, days[days.length - 1].date];
  // Weeks start on Monday, as the weekly boards do.
  const blanks = (new Date(start).getUTCDay() + 6) % 7;
  const weekdays = Array.from({ length: 7 }, (_, index) =>
    h("small", {}, named(addDays(start, index - blanks), { weekday: "narrow" })),
  );
  const cells = days.map((each, index) => {
    const inStreak = isWon(each) && (blanks + index) % 7 > 0 && index > 0 && isWon(days[index - 1]);
    const isOpen = each.date <= today && each.date >= (first ?? today);
    return h(
      "li",
      { "--column": index === 0 && blanks + 1, "data-won": isWon(each), "data-joined": inStreak },
      isOpen ? dayButton(app, each, () => choose(each.date)) : h("span", {}, index + 1),
    );
  });
  const legend = Object.entries(OUTCOMES).map(([id, text]) => h("span", {}, mark(id), text));
  return h(
    "section",
    { class: "panel stack month" },
    h(
      "div",
      { class: "spread" },
      h("h2", {}, named(start, { month: "long", year: "numeric" })),
      h(
        "div",
        { class: "row dates" },
        start > (first ?? today) && iconLink("back", "Earlier", addressOf(addDays(start, -1))),
        end < today && iconLink("forward", "Later", addressOf(addDays(end, 1))),
      ),
    ),
    h("div", { class: "weekdays", "aria-hidden": "true" }, weekdays),
    h("ol", {}, cells),
    h("small", { class: "row", "aria-hidden": "true" }, legend),
  );
}

/** @param {CalendarDay} day */
function isWon({ results }) {
  return results.some(({ outcome }) => outcome === "won");
}

/** @param {string} outcome */
function mark(outcome) {
  return h("i", { class: "mark", "data-outcome": outcome });
}

/** @param {App} app @param {CalendarDay} played @param {() => unknown} choose */
function dayButton(app, { date, results }, choose) {
  const told = results.map(({ game, outcome }) => `${app.game(game).name} ${OUTCOMES[outcome]}`);
  const label = [day(date), ...told].join(", ");
  const marks = results.map(({ outcome }) => mark(outcome));
  const face = [Number(date.slice(-2)), h("span", { class: "marks" }, marks)];
  return button(face, choose, { value: date, "aria-label": label, title: label });
}
