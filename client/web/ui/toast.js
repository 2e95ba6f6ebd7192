import { h } from "./dom.js";
import { sentence } from "./format.js";

const SHOWN_MS = 6000;

/** Shows a temporary message, which replaces the last one. @param {string} message */
export function toast(message) {
  document.querySelector(".toast")?.remove();
  const element = h("p", { class: "toast", role: "alert" }, message);
  // An open dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  setTimeout(() => element.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : `${error}`);
}
