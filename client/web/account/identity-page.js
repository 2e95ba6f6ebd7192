/** This page replaces any other once another tab or device has changed the player. */

import { ApiError } from "../app/api.js";
import { noticePage, signInButton } from "../app/failure.js";
import { button } from "../ui/controls.js";
import { nameText } from "../ui/people.js";

const SIGN_IN_PAGES = /^(sign-in|transfer)\b/;

/**
 * Returns the page that explains the change, or null if the page at `path` may be shown.
 * @param {import("../app/app.js").App} app @param {string} path
 * @returns {import("../app/router.js").Page | null}
 */
export function identityPage({ identity, router }, path) {
  const { interruption } = identity;
  if (interruption === "banned") throw new ApiError(403, "you are banned", "banned");
  if (!interruption || (interruption === "signed_out" && SIGN_IN_PAGES.test(path))) return null;
  const goOn = () => identity.dismissInterruption().then(() => router.show());
  if (interruption === "replaced") {
    const text = ["Another tab has signed this browser in as ", nameText(identity.name), "."];
    return page("The player has changed", text, [button("Continue", goOn, { class: "primary" })]);
  }
  const text = "Sign in to go on with your games and results, or start afresh as a guest.";
  return page("You were signed out", [text], [signInButton(), button("Continue as a guest", goOn)]);
}

/** @param {string} title @param {(string | Node)[]} text @param {HTMLElement[]} actions */
function page(title, text, actions) {
  return noticePage("Your account", title, text, actions);
}
