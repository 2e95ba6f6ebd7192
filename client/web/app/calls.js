import { play } from "../sound/play.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {object} Call
 * @property {string} title It is also the tab's title for as long as the call stands.
 * @property {string} [text]
 * @property {HTMLElement[]} [actions] A call with none has no banner.
 * @property {string} [target] It tells apart two calls whose words are the same.
 * @property {string} [kind] A page that shows such calls itself hides their banners by it.
 * @property {boolean} [silent] It plays no sound and leaves the tab's title alone.
 */

/** A call brings the player back from any page or tab, with a banner, a sound and the title. */
export class Calls {
  #shell;
  /** @type {Map<string, Call & {banner?: HTMLElement}>} */
  #calls = new Map();

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.#shell = shell;
  }

  /**
   * Shows a call in place of the one with its key, unless it is the same call.
   * @param {string} key @param {Call} call
   */
  show(key, call) {
    const { title, text, actions, kind, silent } = call;
    const shown = this.#calls.get(key);
    if (shown?.title === title && shown.text === text && shown.target === call.target) return;
    shown?.banner?.remove();
    const words = h("p", {}, h("b", {}, title), text && h("small", {}, text));
    const banner =
      actions &&
      h(
        "div",
        { class: "call brand-surface", "data-kind": kind },
        words,
        h("div", { class: "row" }, actions),
      );
    if (banner) this.#shell.calls.append(banner);
    this.#calls.set(key, { ...call, banner });
    this.#showTitle();
    if (!silent) play("callBack");
  }

  /** @param {string} key */
  end(key) {
    this.#calls.get(key)?.banner?.remove();
    this.#calls.delete(key);
    this.#showTitle();
  }

  #showTitle() {
    this.#shell.overrideTitle([...this.#calls.values()].findLast(({ silent }) => !silent)?.title);
  }
}
