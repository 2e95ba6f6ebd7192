/** This page signs in with the password, or with the recovery code and a new password. */

import { accountForm, NEW_PASSWORD, passwordInput, usernameInput } from "../account/fields.js";
import { askingForCode, isCodeUnsaved, withLostAnswerRecovery } from "../account/lost-answer.js";
import { newRecoveryCode, showRecoveryCode } from "../account/recovery-code.js";
import { field } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { banner, note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, query }) {
  const { identity } = app;
  const title = params.recover ? "Reset your password" : "Sign in";
  const content = h("div", { class: "page narrow" });
  const body = params.recover ? recovery(app, content) : signIn(app, query.get("next"));
  const guestWarning = h(
    "p",
    { class: "notice" },
    "This browser will stop being the guest ",
    nameText(identity.name),
    ". To keep that guest’s results, ",
    h("a", { href: "account" }, "claim its name"),
    " first.",
  );
  fill(
    content,
    banner("Your account", title),
    h("div", { class: "panel stack" }, body),
    identity.player && !identity.claimed && guestWarning,
  );
  return { title, content };
}

/**
 * @param {App} app
 * @param {string | null} next The person goes there afterwards, if it is in the app.
 */
function signIn({ identity, router }, next) {
  const [name, password] = [usernameInput(), passwordInput("current-password")];
  const submit = async () => {
    await identity.authenticate({ name: name.value, password: password.value });
    await router.go(next && /^\w[\w/-]*(\?.*)?$/.test(next) ? next : "./", { replace: true });
  };
  return [
    accountForm("Sign in", submit, field("Name", name), field("Password", password)),
    h(
      "div",
      { class: "spread wrap" },
      h("a", { href: "sign-in/recover" }, "Forgot your password?"),
      identity.site.admitted && h("a", { href: "account" }, "New here? Claim a name"),
    ),
  ];
}

/** @param {App} app @param {HTMLElement} page */
function recovery(app, page) {
  const [name, password] = [usernameInput(), passwordInput("new-password")];
  const code = h("input", {
    name: "recovery-code",
    required: true,
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  /**
   * Resets the password. Without the code, it only signs in with the new password.
   * @param {string} [recovery_code]
   */
  const reset = async (recovery_code) => {
    const proof = { name: name.value, recovery_code, password: password.value };
    return (await app.identity.authenticate(proof)) ?? newRecoveryCode(password.value);
  };
  const request = () => askingForCode(() => reset(code.value));
  const recover = withLostAnswerRecovery(request, reset, isCodeUnsaved());
  const submit = async () => showRecoveryCode(app, page, await recover());
  const fields = [field("Name", name), field("Recovery code", code), field(NEW_PASSWORD, password)];
  return [
    accountForm("Reset and sign in", submit, fields),
    note("If the code is lost too, whoever runs this server can give you a new one."),
  ];
}
