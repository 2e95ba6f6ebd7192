/** Moves a guest between browsers. The code rides in the link's fragment, which no server logs. */

import { send } from "../app/api.js";
import { button, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { duration } from "../ui/format.js";
import { banner, note, panel } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { linkToShare } from "../ui/share.js";

/** @import { App } from "../app/app.js" */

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
  const adopt = async () => {
    await identity.adopt(input.value.replace(/.*#/, "").trim());
    await router.go(`players/${identity.id}`, { replace: true });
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
        ". To keep that guest, move it somewhere else first.",
      ),
  );
}
