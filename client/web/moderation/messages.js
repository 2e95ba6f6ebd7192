/** This module tells a player, on any page, what a moderator or an organiser decided about them. */

import { get, send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { sentence } from "../ui/format.js";

const CALL = "decision";

/** Shows one unread message at a time, but none during a game. @param {import("../app/app.js").App} app */
export function followMessages(app) {
  const { calls, identity } = app;
  /** @type {import("../types.js").DecisionMessage[]} */
  let unread = [];
  /** @type {string | null} */
  let reader = null;
  function show() {
    if (unread.length === 0 || reader !== identity.id || app.isPlaying) return calls.end(CALL);
    const { id, text } = unread[0];
    const read = () => send("DELETE", "me/messages/{number}", { number: `${id}` }).finally(load);
    const actions = [button("OK", read, { class: "primary" })];
    calls.show(CALL, {
      title: "A decision about you",
      text: sentence(text),
      target: `${id}`,
      actions,
      silent: true,
    });
  }
  async function load() {
    const asker = identity.id;
    unread = (await get("me/messages")).messages;
    reader = asker;
    show();
  }
  // The decision may have changed the player's name.
  app.updates.on("messages", () => Promise.all([load(), identity.refresh()]));
  app.addEventListener("room", show);
  identity.addEventListener("change", show);
}
