/** This view shows the audit log, newest first. */

import { get } from "../app/api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { localMoment, sentence } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { keyedRows } from "../ui/live-list.js";
import { playerLink } from "./case-facts.js";
import { lineText, undo } from "./log-lines.js";

/** @import { LogLine } from "../types.js" */

const PAGE = 30;

/** @type {import("./console.js").View} */
export async function logView(_app, { query, showWaiting }) {
  const player = query.get("player");
  /** @param {number | null} before */
  const load = (before) => get("moderation/log", { player, before, limit: PAGE });
  let { lines, next } = await load(null);
  const list = h("ol", { class: "entries" });
  const showRows = keyedRows(
    list,
    (/** @type {LogLine} */ { id }) => `${id}`,
    (line) => entry(line, () => undo(line).finally(reload)),
  );
  const more = button("Show more", () => readOn(lines, next));

  /** Adds a page. @param {LogLine[]} known @param {number | null} before */
  async function readOn(known, before, count = 0) {
    const page = await load(before);
    const read = [...known, ...page.lines];
    if (page.next !== null && read.length < count) return readOn(read, page.next, count);
    [lines, next] = [read, page.next];
    show();
  }
  /** An undo changes what else can be undone, so all that is shown is read again. */
  async function reload() {
    await readOn([], null, lines.length);
    showWaiting((await get("moderation/queue", { limit: 1 })).total);
  }
  function show() {
    showRows(lines);
    more.hidden = next === null;
  }
  show();
  const element = panel(
    player ? "By and about one player" : "Who did what, and why",
    player && h("a", { href: "moderation/log" }, "Show the whole log"),
    lines.length ? list : note("Nothing has been decided yet."),
    more,
  );
  element.tabIndex = -1;
  return element;
}

/** @param {LogLine} line @param {() => unknown} takeBack */
function entry(line, takeBack) {
  const { actor, role, reason, made_at } = line;
  const by = [
    actor ? playerLink(actor) : "The command line",
    role === "organiser" && ", as organiser",
    ` · ${localMoment(made_at)}`,
  ];
  return [
    h(
      "div",
      {},
      h("p", {}, lineText(line)),
      reason && h("p", { class: "muted", dir: "auto" }, sentence(reason)),
      h("small", {}, by),
    ),
    line.undone && h("span", { class: "tag" }, "Undone"),
    line.can_undo && button("Undo", takeBack),
  ];
}
