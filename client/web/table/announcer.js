/** The announcer shows the table's messages, and keeps a log of the play for screen readers. */

import { h, setText } from "../ui/dom.js";
import { sentence } from "../ui/format.js";

const MESSAGE_MS = 4000;
/** A long message, such as a hint with its reason, stays for as long as it takes to read. */
const MS_PER_CHARACTER = 70;
const LINES_KEPT = 8;

export class Announcer {
  #message = h("p", { class: "table-message", role: "status" });
  #log = h("div", { class: "table-log visually-hidden", role: "log", "aria-live": "polite" });
  #status = "";
  #timer = 0;
  #shownCode = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.#message, this.#log);
  }

  /** Shows a message for a few seconds. @param {string} words @param {string} [code] */
  showMessage(words, code = "") {
    this.#shownCode = code;
    clearTimeout(this.#timer);
    this.#message.textContent = sentence(words);
    const shownMs = Math.max(MESSAGE_MS, words.length * MS_PER_CHARACTER);
    this.#timer = window.setTimeout(() => this.clearMessage(), shownMs);
  }

  /** Returns whether the message with this code is on the screen now. @param {string} code */
  isShowing(code) {
    return this.#shownCode === code;
  }

  /**
   * Sets what is shown whenever no temporary message is.
   * @param {string} words An empty string shows nothing.
   */
  setStatus(words) {
    this.#status = words && sentence(words);
    if (!this.#timer) this.clearMessage();
  }

  clearMessage() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#shownCode = "";
    setText(this.#message, this.#status);
  }

  /** @param {string} words */
  announce(words) {
    this.#log.append(h("p", {}, sentence(words)));
    if (this.#log.childElementCount > LINES_KEPT) this.#log.firstElementChild?.remove();
  }
}
