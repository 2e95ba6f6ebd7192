/** The table's buttons. */

import { iconMarkup } from "./art/icons.js";
import { addElement } from "./element.js";

/** @import { Option, Options } from "./options.js" */

/**
 * @typedef {object} Commands
 * @property {() => void} undo
 * @property {() => void} restart
 * @property {() => void} finish
 * @property {() => void} rules
 * @property {(option: Option) => void} toggle
 * @property {(() => void) | undefined} hint
 */

export class Toolbar {
  #undo;
  #restart;
  #autoPlay;
  #oneTap;
  #hint;
  #finish;

  /**
   * @param {HTMLElement} parent @param {HTMLElement} notices Where Finish appears.
   * @param {Commands} commands
   */
  constructor(parent, notices, commands) {
    const bar = addElement(parent, "div", "table-tools");
    bar.setAttribute("role", "group");
    bar.setAttribute("aria-label", "Table controls");
    this.#undo = addButton(bar, "undo", "Undo", commands.undo);
    this.#restart = addButton(bar, "restart", "Restart", commands.restart);
    this.#hint = commands.hint && addButton(bar, "hint", "Hint", commands.hint);
    this.#autoPlay = addButton(bar, "auto", "Auto", () => commands.toggle("autoPlay"));
    this.#autoPlay.setAttribute("aria-label", "Auto-play");
    this.#oneTap = addButton(bar, "tap", "One tap", () => commands.toggle("oneTap"));
    addButton(bar, "rules", "Rules", commands.rules);
    this.#finish = addButton(notices, "finish", "Finish", commands.finish);
    this.#finish.className = "table-finish";
  }

  /**
   * Buttons are never `disabled`, which would drop the focus of whoever just pressed one.
   * @param {{playing: boolean, canUndo: boolean, canFinish: boolean}} state @param {Options} options
   */
  update({ playing, canUndo, canFinish }, options) {
    this.#undo.setAttribute("aria-disabled", String(!canUndo));
    this.#restart.setAttribute("aria-disabled", String(!canUndo));
    this.#hint?.setAttribute("aria-disabled", String(!playing));
    this.#autoPlay.setAttribute("aria-pressed", String(options.autoPlay));
    this.#oneTap.setAttribute("aria-pressed", String(options.oneTap));
    this.#finish.hidden = !canFinish;
  }
}

/**
 * @param {HTMLElement} parent @param {Parameters<typeof iconMarkup>[0]} icon @param {string} label
 * @param {() => void} command
 */
function addButton(parent, icon, label, command) {
  const button = addElement(parent, "button", "", label);
  button.type = "button";
  button.insertAdjacentHTML("afterbegin", iconMarkup(icon));
  button.addEventListener("click", () => command());
  return button;
}
