import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function openDialog(title, ...children) {
  const close = iconButton("close", "Close", () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    h(
      "div",
      { class: "stack" },
      h("div", { class: "spread" }, h("h2", {}, title), close),
      ...children,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {{title: string, text: string, yes: string, no: string}} question
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, text, yes, no }) {
  const answers = [
    button(no, () => dialog.close(), { autofocus: true }),
    button(yes, () => dialog.close("yes"), { class: "primary" }),
  ];
  const dialog = openDialog(title, h("p", {}, text), h("div", { class: "row end" }, answers));
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** Closes every dialog, since each belongs to what was on screen when it opened. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
