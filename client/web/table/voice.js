/** What the table says: messages for everyone, and a running commentary for screen readers. */

import { addElement } from "./element.js";
import { sentence } from "./words.js";

const MESSAGE_MS = 4000;
const LINES_KEPT = 8;

export class Voice {
  #message;
  #log;
  #standing = "";
  #timer = 0;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.#message = addElement(parent, "p", "table-message");
    this.#message.setAttribute("role", "status");
    this.#log = addElement(parent, "div", "table-log visually-hidden");
    this.#log.setAttribute("role", "log");
    this.#log.setAttribute("aria-live", "polite");
  }

  /** Shows a message for a few seconds. @param {string} words */
  say(words) {
    clearTimeout(this.#timer);
    this.#message.textContent = sentence(words);
    this.#timer = window.setTimeout(() => this.hush(), MESSAGE_MS);
  }

  /** Sets what is shown whenever no passing message is. @param {string} words Empty for nothing. */
  stand(words) {
    this.#standing = words && sentence(words);
    if (!this.#timer) this.hush();
  }

  hush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#message.textContent !== this.#standing) this.#message.textContent = this.#standing;
  }

  /** @param {string} words */
  announce(words) {
    addElement(this.#log, "p", "", sentence(words));
    if (this.#log.childElementCount > LINES_KEPT) this.#log.firstElementChild?.remove();
  }
}
