/** This view is the console's first page: what needs attention, and how the site is doing. */

import { get } from "../app/api.js";
import { lineChart } from "../statistics/week-charts.js";
import { h } from "../ui/dom.js";
import { counted, localMoment, sentence } from "../ui/format.js";
import { figures, linkButton, note, panel } from "../ui/layout.js";

/** @styles "../styles/statistics.css" */

/** @import { App } from "../app/app.js" */
/** @import { BackupStatus, DayActivity, SiteHealth } from "../types.js" */

const UNITS = ["kB", "MB", "GB", "TB"];
/** @type {Record<BackupStatus["state"], string>} */
const BACKUP_STATES = {
  off: "Off",
  none_yet: "None yet",
  ok: "Up to date",
  failed: "Failed",
  overdue: "Overdue",
};

/** @type {import("./console.js").View} */
export async function healthView(app, { waiting }) {
  const health = await get("moderation/health");
  const warnings = health.warnings.map(({ problem, remedy }) =>
    h("p", { class: "notice" }, h("b", {}, sentence(problem)), " ", sentence(remedy)),
  );
  const queue = h(
    "div",
    { class: "spread" },
    h("p", { class: "lead" }, `${counted(waiting, "case")} in the queue`),
    linkButton("moderation/queue", "Open the queue", "primary"),
  );
  return [
    panel(
      waiting || warnings.length ? "Needs attention" : "All is well",
      waiting ? queue : note("The queue is empty."),
      warnings.length ? warnings : note("No setting looks wrong."),
    ),
    playPanel(health.days),
    h("div", { class: "columns" }, backupPanel(health.backup), diskPanel(health)),
    poolPanel(app, health),
    health.nodes > 1 && note(`The site runs on ${health.nodes} nodes.`),
  ];
}

/** @param {DayActivity[]} days */
function playPanel(days) {
  const today = days[days.length - 1];
  const names = { players: "Players", new_players: "New players", races: "Races" };
  /** @param {(keyof typeof names)[]} counts */
  const chart = (...counts) => {
    const series = counts.map((count) => ({
      name: names[count],
      values: days.map((each) => each[count]),
    }));
    // An even top puts a whole number on the middle rule.
    const top = 2 * Math.ceil(Math.max(1, ...series.flatMap(({ values }) => values)) / 2);
    const starts = days.map(({ day }) => day);
    return lineChart("day", starts, series, top, (count) => count.toLocaleString());
  };
  return panel(
    "Players and races",
    figures([
      ["Played today", today.players.toLocaleString()],
      ["Joined today", today.new_players.toLocaleString()],
      ["Races today", today.races.toLocaleString()],
    ]),
    h("div", { class: "week-charts" }, chart("players", "new_players"), chart("races")),
    note("Days are in UTC. Players and races count once a game is finished, solo games included."),
  );
}

/** @param {BackupStatus} backup */
function backupPanel({ state, running, made_at, bytes, next_at, keep }) {
  const isWrong = state === "failed" || state === "overdue";
  const plan = [
    running ? "One is being made now." : next_at && `The next is due on ${localMoment(next_at)}.`,
    keep === 1 ? "The last one is kept." : `The last ${keep} are kept.`,
  ];
  return panel(
    "Backups",
    h("p", { class: "lead", "data-wrong": isWrong }, h("b", {}, BACKUP_STATES[state])),
    made_at && h("p", {}, `The last good one: ${localMoment(made_at)}, ${size(bytes ?? 0)}.`),
    state !== "off" && note(plan.filter(Boolean).join(" ")),
  );
}

/** @param {SiteHealth} health */
function diskPanel({ disk, database_bytes }) {
  const used = disk ? 1 - disk.free_bytes / disk.total_bytes : 0;
  return panel(
    "Disk",
    disk &&
      gauge(
        `${Math.round(100 * used)}% in use`,
        `${size(disk.free_bytes)} free of ${size(disk.total_bytes)}`,
        used,
      ),
    note(
      `The database takes ${size(database_bytes)}.`,
      disk && ` The server keeps ${size(disk.reserve_bytes)} free.`,
    ),
  );
}

/** @param {App} app @param {SiteHealth} health */
function poolPanel(app, { pool }) {
  const gauges = pool.map(({ game, deals, capacity }) =>
    gauge(app.game(game).name, `${deals} of ${capacity}`, deals / (capacity || 1)),
  );
  return panel(
    "Deal pool",
    h("div", { class: "gauges" }, gauges),
    note("These deals are proved winnable, and ready to race."),
  );
}

/** @param {string} label @param {string} text @param {number} share */
function gauge(label, text, share) {
  return h(
    "div",
    { class: "gauge", "--share": Math.min(1, share) },
    h("b", {}, label),
    h("span", {}, text),
  );
}

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(UNITS.length, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  const amount = (bytes / 1000 ** power).toLocaleString([], { maximumSignificantDigits: 3 });
  return `${amount}\u00a0${UNITS[power - 1]}`;
}
