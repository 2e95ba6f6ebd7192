/**
 * This module copies and shares text. A page on plain HTTP has neither the clipboard nor the share
 * sheet.
 */

import { button } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * Returns a button to copy a field's text, and one for the share sheet where there is one.
 * @param {HTMLInputElement | HTMLTextAreaElement} source
 * @param {string} label
 */
export function shareButtons(source, label) {
  const buttons = [button([icon("copy"), label], () => copy(source))];
  if ("share" in navigator) buttons.push(button([icon("share"), "Share"], () => share(source)));
  return buttons;
}

/** @param {string} url @param {string} label */
export function linkToShare(url, label) {
  const link = h("input", { readonly: true, value: url, "aria-label": label });
  link.addEventListener("focus", () => link.select());
  return h("div", { class: "row share" }, link, shareButtons(link, "Copy link"));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} source */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.value);
  } catch {
    source.focus();
    source.select();
    if (!document.execCommand("copy")) return toast("The text is selected: copy it from there.");
  }
  toast("Copied.");
}

/** @param {HTMLInputElement | HTMLTextAreaElement} source */
async function share(source) {
  try {
    await navigator.share({ text: source.value });
  } catch (error) {
    const dismissed = error instanceof DOMException && error.name === "AbortError";
    if (!dismissed) await copy(source);
  }
}
