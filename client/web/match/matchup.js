import { h } from "../ui/dom.js";
import { avatar, nameText } from "../ui/people.js";

/**
 * Shows two players as cards. An opponent who is not found yet lies face down.
 * @param {string} name @param {string} [opponent]
 */
export function matchup(name, opponent) {
  const unknown = h("div", { "aria-hidden": "true" }, h("span", { class: "avatar face-down" }));
  return h(
    "div",
    { class: "matchup" },
    h("div", {}, avatar(name), nameText(name)),
    h("em", {}, "vs"),
    opponent ? h("div", {}, avatar(opponent), nameText(opponent)) : unknown,
  );
}
