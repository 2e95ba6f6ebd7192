/** The toolbar holds the table's buttons. */

import { isOn } from "../app/preferences.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @typedef {"autoPlay" | "oneTap"} Switch */

/**
 * @typedef {object} Commands
 * @property {() => void} undo
 * @property {(click: Event) => void} restart
 * @property {() => void} finish
 * @property {() => void} rules
 * @property {(name: Switch) => void} toggle
 * @property {(() => void) | undefined} hint
 * @property {(() => void) | undefined} react
 */

export class Toolbar {
  #undo;
  #restart;
  #autoPlay;
  #oneTap;
  #hint;
  #finish;

  /**
   * @param {HTMLElement} parent @param {HTMLElement} notices The Finish button appears there.
   * @param {Commands} commands
   */
  constructor(parent, notices, commands) {
    const bar = h("div", { class: "table-tools", role: "group", "aria-label": "Table controls" });
    parent.append(bar);
    this.#undo = addButton(bar, "undo", "Undo", commands.undo);
    this.#restart = addButton(bar, "restart", "Restart", commands.restart);
    this.#hint = commands.hint && addButton(bar, "hint", "Hint", commands.hint);
    this.#autoPlay = addButton(bar, "auto", "Auto", () => commands.toggle("autoPlay"));
    this.#autoPlay.setAttribute("aria-label", "Auto-play");
    this.#oneTap = addButton(bar, "tap", "One tap", () => commands.toggle("oneTap"));
    if (commands.react) addButton(bar, "smile", "React", commands.react);
    addButton(bar, "rules", "Rules", commands.rules);
    this.#finish = addButton(notices, "finish", "Finish", commands.finish);
    this.#finish.className = "table-finish";
  }

  /**
   * Updates the buttons. None is ever `disabled`, which would drop the focus of whoever just
   * pressed it.
   * @param {{playing: boolean, canUndo: boolean, canFinish: boolean}} state
   * @param {import("../types.js").HouseRules} allowed What they forbid has no button.
   */
  update({ playing, canUndo, canFinish }, allowed) {
    this.#undo.hidden = !allowed.undo;
    this.#restart.hidden = !allowed.restart;
    this.#autoPlay.hidden = !allowed.auto;
    this.#undo.setAttribute("aria-disabled", String(!canUndo));
    this.#restart.setAttribute("aria-disabled", String(!canUndo));
    this.#hint?.setAttribute("aria-disabled", String(!playing));
    this.#autoPlay.setAttribute("aria-pressed", String(isOn("autoPlay")));
    this.#oneTap.setAttribute("aria-pressed", String(isOn("oneTap")));
    this.#finish.hidden = !canFinish;
  }
}

/**
 * @param {HTMLElement} parent @param {import("../ui/icons.js").IconName} name
 * @param {string} label @param {(click: Event) => void} command
 */
function addButton(parent, name, label, command) {
  return parent.appendChild(h("button", { type: "button", onclick: command }, icon(name), label));
}
