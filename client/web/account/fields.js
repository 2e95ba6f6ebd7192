/** This module builds form fields that password managers recognise. */

import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

export const NEW_PASSWORD = "New password, 8 characters or more";

/** @param {string} [value] */
export function usernameInput(value = "") {
  return h("input", {
    name: "username",
    value,
    required: true,
    dir: "auto",
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
  });
}

/** Tells a password manager whose password a form is about. @param {string} name */
export function hiddenUsername(name) {
  return Object.assign(usernameInput(name), { hidden: true });
}

/** @param {"current-password" | "new-password"} autocomplete */
export function passwordInput(autocomplete) {
  return h("input", { type: "password", name: autocomplete, autocomplete, required: true });
}

/**
 * @param {string} label This is the label of its button.
 * @param {() => unknown} submit
 * @param {(Child | Child[])[]} fields
 */
export function accountForm(label, submit, ...fields) {
  const send = h("button", { class: "primary" }, label);
  return form({ class: "stack", method: "post" }, submit, ...fields, send);
}
