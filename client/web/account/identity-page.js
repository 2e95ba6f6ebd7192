/**
 * This page replaces any other once another tab or device has changed the player, and on a private
 * site until they are admitted.
 */

import { ApiError } from "../app/api.js";
import { noticePage, signInButton } from "../app/failure.js";
import { button } from "../ui/controls.js";
import { nameText } from "../ui/people.js";

/** @import { Page } from "../app/router.js" */

const OPEN_PAGES = /^(sign-in|transfer|invite|privacy)\b/;

/**
 * Returns the page that explains the change, or null if the page at `path` may be shown.
 * @param {import("../app/app.js").App} app @param {string} path
 * @returns {Page | Promise<Page | null> | null}
 */
export function identityPage(app, path) {
  const { identity, router } = app;
  const { interruption } = identity;
  if (interruption === "banned") throw new ApiError(403, identity.banMessage, "banned");
  const isOpen = OPEN_PAGES.test(path) || (path === "account" && identity.player);
  if (!identity.site.admitted && !isOpen && interruption !== "replaced") {
    return import("../site/entrance.js").then(({ entrancePage }) => entrancePage(app, null));
  }
  if (!interruption || (interruption === "signed_out" && OPEN_PAGES.test(path))) return null;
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
