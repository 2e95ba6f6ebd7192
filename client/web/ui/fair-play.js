import { h } from "./dom.js";
import { sentence } from "./format.js";

/**
 * @param {string | null | undefined} held It says why a result is kept off the leaderboards, if it
 *   is.
 */
export function fairPlayNotice(held) {
  return held ? h("p", { class: "notice" }, h("b", {}, "Fair play: "), sentence(held)) : null;
}

/** Names the state of a result that is kept off the boards. @param {string | null} [code] */
export function heldWord(code) {
  return code === "struck" || code === "unconfirmed" ? code : "held";
}
