/** This screen shows a quick match from when it is made until its countdown. */

import { quickMatch } from "../app/new-race.js";
import { live } from "../race/parts.js";
import { button } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { banner } from "../ui/layout.js";
import { toast } from "../ui/toast.js";
import { matchup } from "./matchup.js";

/** @import { App } from "../app/app.js" */
/** @import { Room, Component } from "../race/room.js" */

/** @type {Component} */
export function matchLobby(room, signal) {
  const { app, game, session } = room;
  const status = h("p", { class: "lead", role: "status" });
  room.follow(signal, () => setText(status, matchStatus(room)));
  session.addEventListener("requeued", () => backToQueue(app, game.id), { signal });
  const cancel = () => {
    // If the server cannot be told, the match expires by itself.
    session.leave();
    return app.router.go("./", { replace: true });
  };
  const action = () =>
    session.connection === "closed"
      ? button("Find an opponent", () => quickMatch(app, game.id), { class: "primary" })
      : button("Cancel", cancel);
  const key = () => room.role === "player" && (session.connection === "closed" ? "over" : "on");
  const [first, second] = [...room.race.standings].sort(
    (a, b) => Number(b === room.mine) - Number(a === room.mine),
  );
  const actions = h("div", { class: "row" }, live(room, signal, key, action));
  const head = banner(
    room.configSummary,
    gameTitle(game),
    matchup(first.name, second.name),
    status,
    actions,
  );
  head.classList.add("centred");
  return h("div", { class: "page narrow" }, head);
}

/** @param {App} app @param {string} game */
export function backToQueue(app, game) {
  toast("Your opponent did not come. You are at the front of the queue.");
  return app.router.go(`quick/${app.queue?.games[0] ?? game}`, { replace: true, intent: "join" });
}

/** @param {Room} room */
function matchStatus({ race, session, mine }) {
  if (session.connection === "closed") return "The match did not start. No rating has changed.";
  if (race.waiting_for_deal) return "Waiting for a deal that is proven winnable…";
  return mine ? "Opponent found. Waiting for them to arrive…" : "The match is about to start.";
}
