/** This module builds lists that change while people look at them and use them. */

import { button } from "./controls.js";
import { h, region, setText } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Returns a function that shows rows in a list. It builds only those that have changed, so that a
 * click or the focus survives an update.
 * @template Row
 * @param {HTMLElement} list
 * @param {(row: Row) => string} keyOf
 * @param {(row: Row) => Child | Child[]} build
 * @returns {(rows: Row[]) => void}
 */
export function keyedRows(list, keyOf, build) {
  /** @type {Map<string, {item: HTMLElement, show: (row: Row) => void}>} */
  const shown = new Map();
  return (rows) => {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const focusedItem = list.contains(focused) ? focused?.closest("li") : null;
    const keys = new Set(rows.map(keyOf));
    for (const [key, { item }] of shown) {
      if (keys.has(key)) continue;
      item.remove();
      shown.delete(key);
    }
    rows.forEach((row, index) => {
      const item = shown.get(keyOf(row))?.item ?? h("li");
      const { show = region(item, build) } = shown.get(keyOf(row)) ?? {};
      shown.set(keyOf(row), { item, show });
      show(row);
      if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    });
    if (!focusedItem || document.activeElement === focused) return;
    /** @type {HTMLElement | null} */
    const successor =
      focusedItem.querySelector(".button, button") ?? focusedItem.querySelector("a");
    const target = [focused, successor].find((each) => each?.isConnected);
    (target ?? list.closest("section"))?.focus({ preventScroll: true });
  };
}

/**
 * Returns a panel whose height does not depend on its rows, until the person asks to see them all.
 * @template Row
 * @param {object} parts
 * @param {string} parts.title
 * @param {Child} [parts.action] It sits beside the title.
 * @param {Child[]} parts.whenEmpty
 * @param {(row: Row) => string} parts.keyOf
 * @param {(row: Row) => Child | Child[]} parts.build
 */
export function livePanel({ title, action, whenEmpty, keyOf, build }) {
  const limit = matchMedia("(max-width: 41rem)").matches ? 3 : 4;
  const list = h("ul", { class: "rows" });
  const showRows = keyedRows(list, keyOf, build);
  const empty = h("div", { class: "empty", hidden: true }, whenEmpty);
  /** @type {Row[]} */
  let all = [];
  let showsAll = false;
  const toggle = () => {
    showsAll = !showsAll;
    show(all);
  };
  const more = button("", toggle, { class: "link small", hidden: true });
  /** @param {Row[]} rows */
  function show(rows) {
    all = rows;
    empty.hidden = rows.length > 0;
    more.hidden = rows.length <= limit;
    setText(more, showsAll ? "Fewer" : `All ${rows.length}`);
    showRows(showsAll ? rows : rows.slice(0, limit));
  }
  const element = h(
    "section",
    { class: "panel live-panel", tabindex: -1, "--rows": limit },
    h("header", {}, h("h2", {}, title), more, action),
    h("div", {}, list, empty),
  );
  return { element, show };
}

/**
 * Returns the parts of a row: a picture, two lines of text, and what can be done.
 * @param {Child} picture
 * @param {Child | Child[]} title
 * @param {Child | Child[]} detail
 * @param {Child[]} actions
 */
export function row(picture, title, detail, ...actions) {
  const words = h("p", {}, h("b", {}, title), h("small", {}, detail));
  return [picture, words, h("div", { class: "row-actions" }, actions)];
}
