/** This module builds the blocks that pages are made of. */

import { button } from "./controls.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @param {string} title @param {(Child | Child[])[]} children */
export function panel(title, ...children) {
  return h("section", { class: "panel stack" }, h("h2", {}, title), ...children);
}

/**
 * Returns the green band that opens a page.
 * @param {Child | Child[]} eyebrow
 * @param {Child | Child[]} title
 * @param {(Child | Child[])[]} children
 */
export function banner(eyebrow, title, ...children) {
  const heading = h("div", {}, h("p", { class: "eyebrow" }, eyebrow), h("h1", {}, title));
  return h("section", { class: "banner brand-surface stack" }, heading, ...children);
}

/**
 * Adds a picture to a banner, shown where there is room.
 * @param {HTMLElement} band @param {Element} picture
 */
export function illustrated(band, picture) {
  band.classList.add("illustrated");
  band.append(picture);
  return band;
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
  return h("p", { class: "muted" }, ...children);
}

/** @param {string} href @param {Child | Child[]} label @param {string} [kind] */
export function linkButton(href, label, kind = "") {
  return h("a", { class: `button ${kind}`, href }, label);
}

/** @param {string} text @param {string} code It names a game that is still running. */
export function resumeNotice(text, code) {
  const resume = linkButton(`r/${code}`, "Resume", "primary");
  return h("div", { class: "notice spread" }, h("p", {}, text), resume);
}

/**
 * Returns a button beside a note on what it is for.
 * @param {string} text @param {string} label @param {() => unknown} action @param {string} [kind]
 */
export function actionRow(text, label, action, kind) {
  return h(
    "div",
    { class: "spread action-row" },
    note(text),
    button(label, action, { class: kind }),
  );
}

/** @param {[label: string, value: Child | Child[]][]} pairs */
export function figures(pairs) {
  const items = pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", { class: "figures" }, items);
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {"main" | "minor"} [kind] The main column takes the spare room; a phone hides minor
 *   ones.
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => boolean} [isMine]
 */
export function dataTable(columns, rows, isMine = () => false) {
  const titles = columns.map(({ title, kind }) => h("th", { scope: "col", class: kind }, title));
  const lines = rows.map((row) => {
    const cells = columns.map(({ title, cell, kind }) =>
      h("td", { class: kind, "data-title": title }, cell(row)),
    );
    return h("tr", { class: isMine(row) && "mine" }, cells);
  });
  return h("table", { class: "data" }, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, lines));
}

/**
 * @template Row, Cursor
 * @typedef {(before: Cursor | null) => Promise<{rows: Row[], next: Cursor | null}>} Pager
 */

/**
 * Returns a list that grows by a page at a time, or null if it has no rows.
 * @template Row, Cursor
 * @param {Pager<Row, Cursor>} load
 * @param {(rows: Row[]) => HTMLElement} build
 */
export async function growingList(load, build) {
  let { rows, next } = await load(null);
  if (rows.length === 0) return null;
  const list = h("div", {}, build(rows));
  const more = button("Show more", showMore, { hidden: next === null });

  async function showMore() {
    const page = await load(next);
    rows = [...rows, ...page.rows];
    next = page.next;
    list.replaceChildren(build(rows));
    more.hidden = next === null;
  }
  return h("div", { class: "stack" }, list, more);
}

/**
 * Returns a table that grows by a page at a time.
 * @template Row, Cursor
 * @param {Column<Row>[]} columns
 * @param {Pager<Row, Cursor>} load
 * @param {string} whenEmpty
 */
export async function growingTable(columns, load, whenEmpty) {
  return (await growingList(load, (rows) => dataTable(columns, rows))) ?? note(whenEmpty);
}
