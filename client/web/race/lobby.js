import { button } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { gameSketch, gameTitle, howToPlay } from "../ui/games.js";
import { banner, illustrated, linkButton } from "../ui/layout.js";
import { person } from "../ui/people.js";
import { invitePanel } from "./invite.js";
import { ghostOf } from "./kinds.js";
import { lobbyControls, lobbyStatus } from "./lobby-controls.js";
import { rosterPanel } from "./roster.js";
import { seriesPanel } from "./series.js";

/** @import { Component } from "./room.js" */

/** @type {Component} */
export function lobby(room, signal) {
  const status = h("p", { class: "lead", role: "status" });
  const head = banner(
    room.configSummary,
    gameTitle(room.game),
    status,
    lobbyControls(room, signal),
  );

  room.follow(signal, () => setText(status, lobbyStatus(room)));
  const players = rosterPanel(room, signal);
  const invite = room.role !== "invited" && invitePanel(room);
  return h(
    "div",
    { class: room.role === "spectator" ? "page projected" : "page" },
    illustrated(head, gameSketch(room.game)),
    h(
      "div",
      { class: "columns lobby-panels" },
      room.hosting ? [invite, players] : [players, invite],
      seriesPanel(room, signal),
    ),
    howToPlay(room.game),
  );
}

/** Shows a lobby that waits only for its own player and a deal. @type {Component} */
export function privateLobby(room, signal) {
  const body = h("div", { class: "stack", role: "status" });
  const show = region(body, (/** @type {{waiting: boolean, ready: boolean}} */ state) => {
    if (state.waiting) return h("p", { class: "lead" }, lobbyStatus(room));
    if (state.ready) return h("p", { class: "lead" }, "Dealing…");
    if (!room.hosting) {
      const own = linkButton(room.kind.daily ? `daily/${room.game.id}` : "./", "Play your own");
      return [h("p", {}, "This is someone else’s game, and it has not begun."), h("div", {}, own)];
    }
    const start = () => room.app.router.go(`r/${room.race.code}`, { intent: "ready" });
    const deal = button("Deal the cards", start, { class: "primary" });
    return [h("p", {}, "The clock starts when you see the cards."), h("div", {}, deal)];
  });
  room.follow(signal, () => {
    show({ waiting: room.race.waiting_for_deal, ready: room.mine?.state === "ready" });
  });
  const ghost = ghostOf(room.race);
  const opponent = ghost && person(ghost, room.you);
  const head = banner(room.configSummary, gameTitle(room.game), opponent, body);
  return h("div", { class: "page narrow" }, head, howToPlay(room.game));
}

/**
 * Shows a lobby that has expired on the server, where none of its buttons would work.
 * @type {Component}
 */
export function expiredLobby(room) {
  const { game, event } = room;
  const why = room.kind.attempt
    ? "Its deal closed before the game began."
    : "The game never began.";
  let next = linkButton("./", "Start a new game", "primary");
  if (room.kind.daily) next = linkButton(`daily/${game.id}`, "Today’s deal", "primary");
  if (event) next = linkButton(`events/${event.id}`, "Back to the event", "primary");
  const body = [h("p", { class: "lead" }, why), h("div", {}, next)];
  const head = banner(`${game.name} · ${room.configSummary}`, "This lobby has expired", body);
  return h("div", { class: "page narrow" }, head);
}
