/** On this page a guest claims their name, and anyone manages their sign-in and their data. */

import {
  offerToSignOutOthers,
  openCodeChange,
  openDeletion,
  openPasswordChange,
} from "../account/dialogs.js";
import { accountForm, NEW_PASSWORD, passwordInput, usernameInput } from "../account/fields.js";
import { askingForCode, isCodeUnsaved, withLostAnswerRecovery } from "../account/lost-answer.js";
import { newRecoveryCode, showRecoveryCode } from "../account/recovery-code.js";
import { download, send } from "../app/api.js";
import { followingName } from "../app/profile.js";
import { button, field } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h, region } from "../ui/dom.js";
import { actionRow, banner, note, panel } from "../ui/layout.js";
import { claimedMark, nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */

const EVERYWHERE = {
  title: "Sign out everywhere?",
  text: "Every device is signed out, this one too, even in the middle of a game.",
  yes: "Sign out everywhere",
  no: "Stay signed in",
};

const OTHERS = {
  title: "Sign out your other browsers?",
  text: "This one becomes the only way to play as this guest.",
  yes: "Sign them out",
  no: "Not now",
};

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { signal }) {
  const { identity } = app;
  await identity.refresh();
  const page = h("div", { class: "page narrow" });
  // The recovery code takes over `page`, and is then safe from any change that is shown here.
  const body = h("div", { class: "contents" });
  const show = region(body, () => [
    ...(identity.claimed ? signedIn(app, page) : guest(app, page)),
    identity.player && data(app),
  ]);
  const update = () => show(identity.claimed && identity.name);
  identity.addEventListener("change", update, { signal });
  update();
  return { title: "Your account", content: fill(page, body) };
}

/** @param {App} app @param {HTMLElement} page */
function guest(app, page) {
  const { identity } = app;
  if (!identity.site.admitted) return [banner("Your guest", nameText(identity.name))];
  const name = followingName(usernameInput(identity.name), identity);
  const password = passwordInput("new-password");
  const claimName = withLostAnswerRecovery(
    () => askingForCode(() => identity.claim(name.value, password.value)),
    async () => {
      await identity.refresh();
      if (!identity.claimed) throw new Error("the name was not claimed");
      return newRecoveryCode(password.value);
    },
  );
  const submit = async () => showRecoveryCode(app, page, await claimName());
  const pitch = "Keep all your results, sign in on any device, and let nobody pass for you.";
  return [
    banner("No e-mail needed", "Claim your name", h("p", {}, pitch)),
    h(
      "div",
      { class: "panel stack" },
      accountForm("Claim this name", submit, field("Name", name), field(NEW_PASSWORD, password)),
      note("Claimed one already? ", h("a", { href: "sign-in" }, "Sign in")),
    ),
    identity.player &&
      panel(
        "Other browsers",
        actionRow("If you have moved here from another.", "Sign out the others", () =>
          offerToSignOutOthers(OTHERS),
        ),
      ),
  ];
}

/** @param {App} app @param {HTMLElement} page */
function signedIn(app, page) {
  const { identity, router } = app;
  /** @param {"session" | "me/tokens"} route */
  const signOut = async (route) => {
    await identity.signOut(() => send("DELETE", route));
    await router.go("sign-in");
  };
  const everywhere = async () => (await confirmed(EVERYWHERE)) && signOut("me/tokens");
  const results = h("a", { href: `players/${identity.id}` }, "Your results and ratings");
  return [
    banner("Your account", [nameText(identity.name), " ", claimedMark()], h("p", {}, results)),
    isCodeUnsaved() &&
      h(
        "div",
        { class: "notice spread" },
        h("p", {}, "You may not have your latest recovery code."),
        button("Make a new one", () => openCodeChange(app, page), { class: "primary" }),
      ),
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
      download("me/export", {}, "samedeal.json"),
    ),
    app.identity.site.admitted &&
      actionRow("The addresses that let OBS show races.", "Stream overlays", async () =>
        (await import("../watch/stream-dialog.js")).openStreamDialog(app),
      ),
    actionRow("This cannot be undone.", erase, () => openDeletion(app), "danger"),
    note(h("a", { href: "privacy" }, "What is stored about you, and for how long")),
  );
}
