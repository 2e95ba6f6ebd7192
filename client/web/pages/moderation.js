/** This page opens the moderators' console, whose code nobody else has to fetch. */

import { noticePage, signInButton } from "../app/failure.js";
import { linkButton } from "../ui/layout.js";

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, context) {
  const { identity } = app;
  // The player may have been promoted since this tab opened.
  if (identity.player && !identity.player.moderator) await identity.refresh();
  if (identity.player?.moderator) {
    return (await import("../moderation/console.js")).renderConsole(app, context);
  }
  const text = "To tell them of a problem, use Report where you saw it.";
  const actions = [linkButton("./", "Go to the home page")];
  if (!identity.claimed) actions.unshift(signInButton());
  return noticePage("Moderation", "For moderators only", [text], actions);
}
