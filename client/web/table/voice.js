/** What the table says: messages for everyone, and a running commentary for screen readers. */

import { h, setText } from "../ui/dom.js";
import { sentence } from "../ui/format.js";

const MESSAGE_MS = 4000;
const LINES_KEPT = 8;

export class Voice {
  #message = h("p", { class: "table-message", role: "status" });
  #log = h("div", { class: "table-log visually-hidden", role: "log", "aria-live": "polite" });
  #standing = "";
  #timer = 0;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.#message, this.#log);
  }

  /** Shows a message for a few seconds. @param {string} words */
  say(words) {
    clearTimeout(this.#timer);
    this.#message.textContent = sentence(words);
    this.#timer = window.setTimeout(() => this.hush(), MESSAGE_MS);
  }

  /** Whether this message is on the screen now. @param {string} words */
  isSaying(words) {
    return this.#message.textContent === sentence(words);
  }

  /** Sets what is shown whenever no passing message is. @param {string} words Empty for nothing. */
  stand(words) {
    this.#standing = words && sentence(words);
    if (!this.#timer) this.hush();
  }

  hush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    setText(this.#message, this.#standing);
  }

  /** @param {string} words */
  announce(words) {
    this.#log.append(h("p", {}, sentence(words)));
    if (this.#log.childElementCount > LINES_KEPT) this.#log.firstElementChild?.remove();
  }
}
