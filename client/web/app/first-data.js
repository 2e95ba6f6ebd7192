/**
 * The server sends a page with the answers that it would ask for at once. Each is used once, and
 * only until the first screen shows, the person moves on, or something is written.
 */

/** A tab that was opened in the background may start long after its page arrived. */
const FRESH_MS = 10_000;

/** @type {Record<string, unknown>} */
let answers = {};

export function readFirstData() {
  const element = document.getElementById("first-data");
  if (element && performance.now() < FRESH_MS) answers = JSON.parse(element.textContent);
  element?.remove();
}

/** Returns the answer that came with the page, if any. @param {string} url */
export function takeFirstData(url) {
  const answer = answers[url];
  delete answers[url];
  return answer;
}

export function dropFirstData() {
  answers = {};
}
