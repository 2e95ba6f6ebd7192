import { absenceForfeits } from "../../live/seat.js";
import { button } from "../../ui/controls.js";
import { h, region, setText } from "../../ui/dom.js";
import { gameSketch, gameTitle, howToPlay } from "../../ui/games.js";
import { banner, illustrated, linkButton } from "../../ui/layout.js";
import { person } from "../../ui/people.js";
import { houseRulesSummary } from "../house-rules.js";
import { invitePanel } from "../invite.js";
import { ghostOf } from "../kinds.js";
import { matchScore } from "../match.js";
import { reactionBar } from "../reactions.js";
import { seriesPanel } from "../series.js";
import { lobbyControls, lobbyStatus } from "./controls.js";
import { deadlineNotice } from "./deadline.js";
import { rosterPanel } from "./roster.js";
import { termsPanel, whoSeesBoards } from "./terms.js";

/** @import { Room, Component } from "../room.js" */

/** @type {Component} */
export function lobby(room, signal) {
  const status = h("p", { class: "lead", role: "status" });
  const rules = houseRulesSummary(room.race);
  const isOnShow = room.race.boards !== "hidden" && room.role !== "spectator";
  const head = banner(
    room.configSummary,
    gameTitle(room.game),
    matchScore(room, signal),
    rules && h("p", { class: "house-rules" }, rules),
    isOnShow && h("p", {}, whoSeesBoards(room.race)),
    status,
    deadlineNotice(room.session, signal, () => atDeadline(room)),
    lobbyControls(room, signal),
  );

  room.follow(signal, () => setText(status, lobbyStatus(room)));
  const players = rosterPanel(room, signal);
  const invite = room.role !== "invited" && !absenceForfeits(room.race) && invitePanel(room);
  return h(
    "div",
    { class: room.role === "spectator" ? "page projected" : "page" },
    illustrated(head, gameSketch(room.game)),
    reactionBar(room, signal),
    h(
      "div",
      { class: "columns lobby-panels" },
      room.hosting ? [invite, players] : [players, invite],
      seriesPanel(room, signal),
    ),
    termsPanel(room, signal),
    earlierGames(room),
    howToPlay(room.game),
  );
}

/** @param {Room} room */
function atDeadline({ role, mine, race }) {
  if (role === "player" && mine?.state !== "ready") return "left to get ready, or you forfeit.";
  return race.match
    ? "left. Whoever is not ready by then forfeits."
    : "left. Then the race starts with those who are ready.";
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
  return h("div", { class: "page narrow" }, head, earlierGames(room), howToPlay(room.game));
}

/** Few lobbies have a numbered deal, so this loads after the first screen. @param {Room} room */
function earlierGames({ app, race, you }) {
  if (!you || !race.deal?.number) return null;
  const element = h("div", { class: "contents" });
  import("../../statistics/earlier-games.js").then(
    ({ earlierGamesPanel }) => element.append(earlierGamesPanel(app, race)),
    () => element.remove(), // The lobby works without the panel, and reports an outage itself.
  );
  return element;
}
