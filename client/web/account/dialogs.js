/** Changes to an account that ask for its password. */

import { send } from "../app/api.js";
import { field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { toast } from "../ui/toast.js";
import { accountForm, hiddenUsername, NEW_PASSWORD, passwordInput } from "./fields.js";
import { showRecoveryCode } from "./recovery-code.js";

/** @import { App } from "../app/app.js" */

/** @param {App} app */
export function openPasswordChange({ identity }) {
  const [current, next] = [passwordInput("current-password"), passwordInput("new-password")];
  const change = async () => {
    await send("POST", "me/password", { password: current.value, new_password: next.value });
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
  const replace = async () => {
    const { recovery_code } = await send("POST", "me/recovery-code", { password: password.value });
    dialog.close();
    showRecoveryCode(app, page, recovery_code);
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
export function openDeletion({ identity, router }) {
  const password = identity.claimed ? passwordInput("current-password") : null;
  const erase = async () => {
    await send("POST", "me/delete", { password: password?.value });
    identity.forget();
    await router.go("./");
    toast("You are deleted from this server.");
  };
  const fields = password && [hiddenUsername(identity.name), field("Password", password)];
  openDialog(
    "Delete for good?",
    h(
      "p",
      {},
      "Your name and club memberships go, and this cannot be undone. Your games stay, under “Deleted player”, so that others’ results stay whole.",
    ),
    accountForm("Delete for good", erase, fields),
  );
}
