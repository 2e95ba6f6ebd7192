/** This view shows and edits the site's changes to the built-in list of words that names may not hold. */

import { get, send } from "../app/api.js";
import { button, choice, field, form } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { localDay, sentence } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { keyedRows } from "../ui/live-list.js";
import { nameText } from "../ui/people.js";

/** @import { ChangedWord, ListedWord } from "../types.js" */
/** @typedef {ChangedWord["rule"]} Rule */

const PAGE = 50;
/** @type {Record<Rule, {outcome: string, reason: string}>} */
const RULES = {
  blocked: { outcome: "is now blocked", reason: "it does not belong in a name" },
  allowed: { outcome: "is now allowed", reason: "it is harmless in a name" },
  default: { outcome: "now follows the built-in list", reason: "the change is no longer needed" },
};

/** @type {import("./console.js").View} */
export async function blocklistView() {
  const list = h("ol", { class: "entries" });
  const showRows = keyedRows(
    list,
    (/** @type {ListedWord} */ { word }) => word,
    (each) => entry(each, () => change(each.word, "default")),
  );
  const empty = note("There are none, so the built-in list applies as it is.");
  const lastChange = h("div", { class: "decisions", role: "status" });
  let shown = PAGE;
  const more = button("Show more", () => {
    shown += PAGE;
    return load();
  });
  async function load() {
    const { words } = await get("moderation/blocklist");
    showRows(words.slice(0, shown));
    empty.hidden = words.length > 0;
    more.hidden = words.length <= shown;
  }
  /** @param {string} typed @param {Rule} rule */
  async function change(typed, rule, reason = RULES[rule].reason) {
    const request = { word: typed, rule, reason };
    const { word, before } = await send("POST", "moderation/blocklist", {}, request);
    const text = h("p", {}, h("b", {}, nameText(word)), ` ${RULES[rule].outcome}.`);
    const undo = before !== rule && button("Undo", () => change(word, before, "taken back"));
    fill(lastChange, h("div", { class: "notice spread" }, text, undo));
    await load();
  }
  await load();
  return [
    h("div", { class: "columns" }, changePanel(change), trialPanel()),
    panel("Changes to the built-in list", lastChange, empty, list, more),
  ];
}

/** @param {(word: string, rule: Rule, reason?: string) => Promise<void>} change */
function changePanel(change) {
  const word = h("input", { required: true, dir: "auto", autocapitalize: "none" });
  const reason = h("input", { dir: "auto", placeholder: "Optional" });
  /** @type {Rule} */
  let rule = "blocked";
  const rules = choice(
    "In names",
    [
      ["blocked", "Block it"],
      ["allowed", "Allow it"],
    ],
    rule,
    (value) => {
      rule = /** @type {Rule} */ (value);
    },
  );
  const save = async () => {
    await change(word.value, rule, reason.value.trim() || undefined);
    word.value = reason.value = "";
  };
  const fields = [
    h("div", { class: "row fields" }, field("Word or phrase", word), field("Reason", reason)),
    rules,
    h("button", { class: "primary" }, "Save"),
  ];
  return panel(
    "Block or allow a word",
    form({ class: "stack" }, save, fields),
    note(
      "Whole words match, look-alikes included. Names already in use stay until you rename them.",
    ),
  );
}

function trialPanel() {
  const name = h("input", { required: true, dir: "auto", autocomplete: "off" });
  const verdict = h("p", { role: "status" });
  const check = async () => {
    setText(verdict, "");
    const { refusal } = await get("moderation/blocklist/check", { name: name.value });
    setText(verdict, refusal ? `Refused. ${sentence(refusal)}` : "This name is allowed.");
  };
  const fields = h("div", { class: "row fields" }, field("Name", name), h("button", {}, "Check"));
  return panel("Try a name", form({}, check, fields), verdict);
}

/** @param {ListedWord} each @param {() => unknown} remove */
function entry({ word, rule, changed_at }, remove) {
  const since = `${rule === "blocked" ? "Blocked" : "Allowed"} on ${localDay(changed_at)}`;
  return [
    h("div", {}, h("p", {}, h("b", {}, nameText(word))), h("small", {}, since)),
    button("Remove", remove, { "aria-label": `Remove ${word}` }),
  ];
}
