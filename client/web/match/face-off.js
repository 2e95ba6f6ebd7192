import { h } from "../ui/dom.js";
import { avatar, nameText } from "../ui/people.js";

/** Two players as cards. One who is not found yet lies face down.
 * @param {string} name
 * @param {string} [rival]
 */
export function faceOff(name, rival) {
  const unknown = h("div", { "aria-hidden": "true" }, h("span", { class: "avatar face-down" }));
  return h(
    "div",
    { class: "face-off" },
    h("div", {}, avatar(name), nameText(name)),
    h("em", {}, "vs"),
    rival ? h("div", {}, avatar(rival), nameText(rival)) : unknown,
  );
}
