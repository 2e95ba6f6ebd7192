import { send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { banner, note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { shareButtons } from "../ui/share.js";
import { markCodeSaved } from "./lost-answer.js";

/** Replaces the account's recovery code. @param {string} password @returns {Promise<string>} */
export async function newRecoveryCode(password) {
  return (await send("POST", "me/recovery-code", {}, { password })).recovery_code;
}

/**
 * Shows the code in place of the whole page, since a dialog could be dismissed by accident.
 * @param {import("../app/app.js").App} app
 * @param {HTMLElement} page
 * @param {string} code
 */
export function showRecoveryCode({ identity, router }, page, code) {
  const props = { class: "recovery-code", readonly: true, "aria-label": "Recovery code" };
  const text = h("textarea", { ...props, rows: 1 }, code);
  const [copy] = shareButtons(text, "Copy the code");
  const done = () => {
    markCodeSaved();
    return router.go("account", { replace: true });
  };
  fill(
    page,
    banner(
      "Your account",
      "Save your recovery code",
      h("p", {}, "It is the way back to ", nameText(identity.name), " if you forget the password."),
    ),
    h(
      "div",
      { class: "panel stack share" },
      text,
      note("It is shown only this once, and replaces any earlier code. Keep it to yourself."),
      h("div", { class: "row" }, copy, button("I have saved it", done, { class: "primary" })),
    ),
  );
  text.focus();
}
