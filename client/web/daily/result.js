import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/format.js";
import { figures, panel } from "../ui/layout.js";
import { shareButtons } from "../ui/share.js";

/** @import { App } from "../app/app.js" */
/** @import { Daily } from "../app/types.js" */

/** What a finished attempt earned. @param {Daily} daily */
export function dailyFigures({ attempt, players, streak }) {
  const place = attempt?.standing?.place;
  return figures([
    ["Place today", place ? `${ordinal(place)} of ${players}` : "–"],
    ["Points", attempt?.points ?? "–"],
    ["Streak", streak ?? 0],
  ]);
}

/** The result as text that spoils nothing, with a link. @param {App} app @param {Daily} daily */
export function dailyShare(app, { attempt, game }) {
  if (!attempt?.share) return null;
  const text = `${attempt.share}\n${app.shareRoot}daily/${game}`;
  const rows = text.split("\n").length;
  const source = h(
    "textarea",
    { readonly: true, rows, "aria-label": "Your result to share" },
    text,
  );
  const buttons = h("div", { class: "row" }, shareButtons(source, "Copy result"));
  return h("div", { class: "stack share" }, source, buttons);
}

/** What an attempt earned, on its own page. @param {import("../race/room.js").Room} room */
export async function dailyPanel({ app, race }) {
  /** @type {Daily} */
  const daily = await get(`daily/${race.game}`);
  if (daily.attempt?.code !== race.code) return null;
  return panel("Share your result", dailyFigures(daily), dailyShare(app, daily));
}
