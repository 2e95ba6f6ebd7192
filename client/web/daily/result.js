import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { heldWord } from "../ui/fair-play.js";
import { addDays, ordinal } from "../ui/format.js";
import { figures, linkButton, panel } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";
import { shareButtons } from "../ui/share.js";

/** @import { App } from "../app/app.js" */
/** @import { DailyPage } from "../types.js" */

/** Returns the place, points and streak that a finished attempt earned. @param {DailyPage} daily */
export function dailyFigures({ attempt, players, streak }) {
  const place = attempt?.standing?.place;
  return figures([
    ["Place", place ? `${ordinal(place)} of ${players}` : "–"],
    ["Points", attempt?.points ?? "–"],
    ["Streak", streak ?? 0],
  ]);
}

/**
 * Returns the result as text to share, which spoils nothing and ends in a link.
 * @param {App} app @param {DailyPage} daily
 */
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

/**
 * Returns a link to yesterday's result, which midnight has taken off the daily's page.
 * @param {App} app @param {DailyPage} today
 */
export async function yesterdaysResult(app, { game, date }) {
  if (!app.identity.id) return null;
  const { attempt, players } = await get("daily/{game}", { game, date: addDays(date, -1) });
  if (attempt?.status !== "finished" || !attempt.standing) return null;
  const { place, held_code } = attempt.standing;
  const rank = ` · ${place ? `${ordinal(place)} of ${players}` : heldWord(held_code)}`;
  return h(
    "div",
    { class: "panel spread wrap" },
    h("p", {}, h("b", {}, "Yesterday: "), outcome(attempt.standing, app.game(game)), rank),
    h(
      "div",
      { class: "row" },
      linkButton(`r/${attempt.code}`, "See your result"),
      attempt.standing.moves > 0 && linkButton(`r/${attempt.code}/review`, "Review"),
    ),
  );
}

/**
 * Returns the panels of what an attempt earned and where it lies, for the attempt's own page.
 * @param {import("../race/room.js").Room} room
 */
export async function dailyPanel({ app, race }) {
  const [daily, times] = await Promise.all([
    get("daily/{game}", { game: race.game, date: race.daily }),
    import("./distribution.js").then((loaded) => loaded.distributionPanel(race.game, race.daily)),
  ]);
  if (daily.attempt?.code !== race.code) return null;
  const share = panel("Share your result", dailyFigures(daily), dailyShare(app, daily));
  return h("div", { class: "contents" }, times, share);
}
