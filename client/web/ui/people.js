/** Players' names. Each is isolated, so that right-to-left text cannot reorder its neighbours. */

import { h } from "./dom.js";

/** @typedef {{player: string, name: string}} Named */

/** @param {string} name */
export function nameText(name) {
  return h("bdi", { class: "name" }, name);
}

/**
 * A name with its initial, marked if it is the viewer's.
 * @param {Named} who
 * @param {string | null | undefined} you
 */
export function person(who, you) {
  const mark = who.player === you && h("span", { class: "tag" }, "you");
  return h("span", { class: "person" }, avatar(who.name), nameText(who.name), mark);
}

/** @param {Named} who @param {string | null | undefined} you */
export function personLink(who, you) {
  return h("a", { class: "person-link", href: `players/${who.player}` }, person(who, you));
}

/** A tiny card with the name's initial, in a colour of its own. @param {string} name */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return h("span", {
    class: "avatar",
    "data-initial": letters[0],
    "--hue": hue,
    "aria-hidden": "true",
  });
}
