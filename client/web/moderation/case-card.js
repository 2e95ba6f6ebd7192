/** A card shows one case, and what a moderator can do about it and has done. */

import { get, ignoreRequestFailure, send } from "../app/api.js";
import { button, field, runOnce } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { caseFacts } from "./case-facts.js";
import { lineText, undo } from "./log-lines.js";

/** @import { App } from "../app/app.js" */
/** @import { Case, LogLine } from "../types.js" */
/** @typedef {Case["actions"][number]} Verb */

const MAX_REASON = 200;

/**
 * The log gets an action's usual reason if the moderator gives none. A report's words are never
 * used for it, since they could give the reporter away.
 * @type {Record<Verb, {label: string, reason: string}>}
 */
const ACTIONS = {
  release: { label: "Release", reason: "the game looks fair" },
  strike: { label: "Strike", reason: "the game was not played fairly" },
  dismiss: { label: "Dismiss", reason: "nothing needs to be done" },
  rename: { label: "Rename", reason: "the name is not allowed here" },
  ban: { label: "Ban", reason: "broke the site’s rules" },
  unban: { label: "Lift the ban", reason: "the ban is no longer needed" },
};

export class CaseCard {
  #case;
  #changed;
  #reason = h("input", { maxlength: MAX_REASON, dir: "auto", placeholder: "The usual one" });
  #name = h("input", { dir: "auto", autocomplete: "off", placeholder: "A neutral one" });
  #nameField = field("New name", this.#name);
  #options = h(
    "details",
    {},
    h("summary", {}, "Give your own reason or name"),
    h("div", { class: "row fields" }, field("Reason", this.#reason), this.#nameField),
    h(
      "p",
      {},
      h("small", {}, "A strike’s reason is public. A renamed or banned player is told theirs."),
    ),
  );
  #decisions = h("div", { class: "decisions", role: "status" });
  #gone = h("p", { class: "muted", hidden: true }, "This case has left the queue.");
  #error = h("p", { class: "form-error", role: "alert" });
  #showFacts;
  #showActions;

  /**
   * @param {App} app @param {Case} shown
   * @param {() => unknown} [changed] It is called after each decision and each undo.
   */
  constructor(app, shown, changed) {
    this.#case = shown;
    this.#changed = changed;
    const facts = h("div", { class: "contents" });
    const actions = h("div", { class: "row case-actions" });
    this.#showFacts = region(facts, (/** @type {Case} */ each) => caseFacts(app, each));
    this.#showActions = region(actions, (/** @type {Verb[]} */ verbs) =>
      verbs.map((verb) => this.#actionButton(verb)),
    );
    const parts = [facts, this.#options, actions, this.#decisions, this.#gone, this.#error];
    this.element = h("article", { class: "panel stack case", tabindex: -1 }, parts);
    // The second half of a double click would meet the opposite action in the same place.
    actions.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
    this.#show(shown);
  }

  /** @param {Case} shown */
  enterQueue(shown) {
    this.#gone.hidden = true;
    this.#show(shown);
  }

  /** Follows a case that is no longer listed, which newer ones may only have pushed back. */
  async leaveQueue() {
    await this.#reload();
    const isDecidedHere = this.#decisions.querySelector("button") !== null;
    this.#gone.hidden = isDecidedHere || this.#case.actions.includes("dismiss");
  }

  /** @param {Case} shown */
  #show(shown) {
    // A decision closes the reports, but they stay in view for a second one.
    const { reports, report_count } = shown.report_count ? shown : this.#case;
    this.#case = { ...shown, reports, report_count };
    const verbs = /** @type {Verb[]} */ (Object.keys(ACTIONS));
    this.#showFacts(this.#case);
    this.#showActions(verbs.filter((verb) => shown.actions.includes(verb)));
    this.#options.hidden = shown.actions.length === 0;
    this.#nameField.hidden = !shown.actions.includes("rename");
  }

  #reload() {
    const { key } = this.#case;
    return get("moderation/cases", { key }).then((each) => this.#show(each), ignoreRequestFailure);
  }

  /** @param {Verb} verb */
  #actionButton(verb) {
    const { label, reason } = ACTIONS[verb];
    const decide = async () => {
      const request = {
        case: this.#case.key,
        version: this.#case.version,
        action: verb,
        name: (verb === "rename" && this.#name.value.trim()) || null,
        reason: this.#reason.value.trim() || reason,
      };
      this.#showDecision(await send("POST", "moderation/actions", {}, request));
      this.#reason.value = this.#name.value = "";
    };
    return button(label, () => this.#run(decide), { "data-action": verb });
  }

  /** @param {LogLine} line */
  #showDecision(line) {
    const takeBack = async () => {
      await undo(line);
      undoButton.replaceWith(h("span", { class: "tag" }, "Undone"));
    };
    const undoButton = button("Undo", () => this.#run(takeBack));
    const text = h("p", {}, lineText(line), line.reason && h("small", {}, sentence(line.reason)));
    this.#decisions.append(h("div", { class: "notice spread" }, text, line.can_undo && undoButton));
  }

  /** Makes one change at a time, and then shows the case as it stands. @param {() => unknown} change */
  async #run(change) {
    const changeAndReload = async () => {
      setText(this.#error, "");
      try {
        await change();
      } finally {
        await this.#reload();
      }
    };
    await runOnce(this.element, changeAndReload, (message) => setText(this.#error, message));
    // The button that was pressed may be gone.
    if (document.activeElement === document.body) this.element.focus({ preventScroll: true });
    await this.#changed?.();
  }
}
