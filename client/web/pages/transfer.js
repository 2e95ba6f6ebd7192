/**
 * This page moves a guest between browsers. The code is in the link's fragment, which no server
 * logs.
 */

import { offerToSignOutOthers } from "../account/dialogs.js";
import { send } from "../app/api.js";
import { cleanCode } from "../app/input.js";
import { button, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { duration } from "../ui/format.js";
import { banner, note, panel } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { linkToShare } from "../ui/share.js";
import { messageOf, toast } from "../ui/toast.js";

/** @import { App } from "../app/app.js" */

const USED_UP =
  "The code was used up while the connection was lost. Your other browser is still signed in: get a new code there.";

const STILL_SIGNED_IN = {
  title: "Your other browser is still signed in",
  text: "Whoever uses it can play as you. Sign it out if it is shared, or not yours. That signs out every browser but this one.",
  yes: "Sign it out",
  no: "Keep both",
};

/** @param {App} app */
export async function render(app) {
  const title = "Move to another browser";
  const code = location.hash.slice(1);
  const content = h(
    "div",
    { class: "page narrow" },
    banner(
      "Your profile",
      title,
      h(
        "p",
        {},
        "Take your name, results, streaks and seats with you, as from a chat app’s browser to your phone’s own.",
      ),
    ),
    app.identity.player && !code && offer(app),
    accept(app, code),
  );
  return { title, content };
}

/** @param {App} app */
function offer(app) {
  const result = h("div", { class: "stack", "aria-live": "polite" });
  const makeCode = async () => {
    const { code, expires_in } = await send("POST", "me/transfer");
    fill(
      result,
      h("p", { class: "code transfer-code" }, code),
      linkToShare(`${app.shareRoot}transfer#${code}`, "Link for your other browser"),
      note(`It works once, within ${duration(expires_in)}. Whoever uses it plays as you.`),
      note("This browser stays signed in too, unless you sign it out from the other."),
    );
  };
  const start = h("div", { class: "row" }, button("Get a code", makeCode, { class: "primary" }));
  return panel("From this browser", start, result);
}

/** @param {App} app @param {string} code */
function accept({ identity, router }, code) {
  const input = h("input", {
    value: code,
    required: true,
    autocomplete: "off",
    spellcheck: "false",
  });
  let inDoubt = false;
  const adopt = async () => {
    const transfer = cleanCode(input.value);
    await identity.authenticate({ transfer }).catch((error) => {
      inDoubt ||= error.inDoubt;
      throw inDoubt && error.code === "bad_transfer" ? new Error(USED_UP) : error;
    });
    await router.go(`players/${identity.id}`, { replace: true });
    if (identity.claimed) return;
    await offerToSignOutOthers(STILL_SIGNED_IN).catch((error) => toast(messageOf(error)));
  };
  const submit = h("button", { class: code && "primary" }, "Use the code");
  return panel(
    "To this browser",
    form(
      {},
      adopt,
      h("div", { class: "row fields" }, field("Code from your other browser", input), submit),
    ),
    identity.player &&
      note(
        "This browser will stop being ",
        nameText(identity.name),
        identity.claimed ? "." : ". To keep that guest, move it somewhere else first.",
      ),
  );
}
