/** A guest claims their name here, and anyone looks after their sign-in and their data. */

import { openCodeChange, openDeletion, openPasswordChange } from "../account/dialogs.js";
import { accountForm, NEW_PASSWORD, passwordInput, usernameInput } from "../account/fields.js";
import { showRecoveryCode } from "../account/recovery-code.js";
import { download, send } from "../app/api.js";
import { field } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { actionRow, banner, note, panel } from "../ui/layout.js";
import { claimedMark, nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */

const EVERYWHERE = {
  title: "Sign out everywhere?",
  text: "Every device is signed out, this one too, even in the middle of a game.",
  yes: "Sign out everywhere",
  no: "Stay signed in",
};

/** @param {App} app */
export async function render(app) {
  const { identity } = app;
  await identity.refresh();
  const content = h("div", { class: "page narrow" });
  const top = identity.claimed ? signedIn(app, content) : claim(app, content);
  fill(content, top, identity.player && data(app));
  return { title: "Your account", content };
}

/** @param {App} app @param {HTMLElement} page */
function claim(app, page) {
  const [name, password] = [usernameInput(app.identity.name), passwordInput("new-password")];
  const submit = async () => {
    showRecoveryCode(app, page, await app.identity.claim(name.value, password.value));
  };
  const pitch = "Keep all your results, sign in on any device, and let nobody pass for you.";
  return [
    banner("No e-mail needed", "Claim your name", h("p", {}, pitch)),
    h(
      "div",
      { class: "panel stack" },
      accountForm("Claim this name", submit, field("Name", name), field(NEW_PASSWORD, password)),
      note("Claimed one already? ", h("a", { href: "sign-in" }, "Sign in")),
    ),
  ];
}

/** @param {App} app @param {HTMLElement} page */
function signedIn(app, page) {
  const { identity, router } = app;
  /** @param {string} path */
  const signOut = async (path) => {
    await send("DELETE", path);
    identity.forget();
    await router.go("sign-in");
  };
  const everywhere = async () => (await confirmed(EVERYWHERE)) && signOut("me/tokens");
  const results = h("a", { href: `players/${identity.id}` }, "Your results and ratings");
  return [
    banner("Your account", [nameText(identity.name), " ", claimedMark()], h("p", {}, results)),
    panel(
      "Signing in",
      actionRow("Signs out your other devices.", "Change password", () => openPasswordChange(app)),
      actionRow("If you have lost yours.", "New recovery code", () => openCodeChange(app, page)),
      actionRow("On this device only.", "Sign out", () => signOut("session")),
      actionRow("If a device is lost.", "Sign out everywhere", everywhere),
    ),
  ];
}

/** @param {App} app */
function data(app) {
  const erase = app.identity.claimed ? "Delete my account" : "Delete this guest";
  return panel(
    "Your data",
    actionRow("All of it, as JSON.", "Export my data", () =>
      download("me/export", "samedeal.json"),
    ),
    actionRow("This cannot be undone.", erase, () => openDeletion(app), "danger"),
  );
}
