/**
 * This module opens the dialogs that ask for a password or a confirmation before an account
 * changes.
 */

import { send } from "../app/api.js";
import { handoverWarning } from "../clubs/handovers.js";
import { discardAllOf } from "../live/unsent.js";
import { field } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { toast } from "../ui/toast.js";
import { accountForm, hiddenUsername, NEW_PASSWORD, passwordInput } from "./fields.js";
import { askingForCode, withLostAnswerRecovery } from "./lost-answer.js";
import { newRecoveryCode, showRecoveryCode } from "./recovery-code.js";

/** @import { App } from "../app/app.js" */

/** @param {App} app */
export function openPasswordChange({ identity }) {
  const [current, next] = [passwordInput("current-password"), passwordInput("new-password")];
  /** @param {HTMLInputElement} proof */
  const request = (proof) => () =>
    send("POST", "me/password", {}, { password: proof.value, new_password: next.value });
  const setPassword = withLostAnswerRecovery(request(current), request(next));
  const change = async () => {
    await setPassword();
    dialog.close();
    toast("Your password is changed, and your other devices are signed out.");
  };
  const fields = [field("Current password", current), field(NEW_PASSWORD, next)];
  const dialog = openDialog(
    "Change your password",
    accountForm("Change it", change, hiddenUsername(identity.name), fields),
  );
  current.focus();
}

/** @param {App} app @param {HTMLElement} page */
export function openCodeChange(app, page) {
  const password = passwordInput("current-password");
  const request = () => askingForCode(() => newRecoveryCode(password.value));
  const makeCode = withLostAnswerRecovery(request, request);
  const replace = async () => {
    const code = await makeCode();
    dialog.close();
    showRecoveryCode(app, page, code);
  };
  const fields = [hiddenUsername(app.identity.name), field("Password", password)];
  const dialog = openDialog(
    "New recovery code",
    note("The old one stops working."),
    accountForm("Make the code", replace, fields),
  );
  password.focus();
}

/** @param {App} app */
export async function openDeletion({ identity, router }) {
  await identity.refresh();
  if (identity.interruption) return;
  const clubs = await handoverWarning();
  const password = identity.claimed ? passwordInput("current-password") : null;
  const erase = async () => {
    const { id } = identity;
    await identity.signOut(() => send("POST", "me/delete", {}, { password: password?.value }));
    discardAllOf(id);
    await router.go("./");
    toast("You are deleted from this server.");
  };
  const fields = password && [hiddenUsername(identity.name), field("Password", password)];
  openDialog(
    "Delete for good?",
    h(
      "p",
      {},
      "This deletes ",
      nameText(identity.name),
      ". Your name and club memberships go, and this cannot be undone. Your games stay, under “Deleted player”, so that others’ results stay whole.",
    ),
    clubs && h("p", { class: "notice" }, clubs),
    accountForm("Delete for good", erase, fields),
  );
}

/** @param {{title: string, text: string, yes: string, no: string}} question */
export async function offerToSignOutOthers(question) {
  if (!(await confirmed(question))) return;
  await send("DELETE", "me/other-tokens");
  toast("Only this browser is signed in now.");
}
