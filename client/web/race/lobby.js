import { button } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { gameSketch, howToPlay } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { banner, illustrated, linkButton, panel } from "../ui/layout.js";
import { person } from "../ui/people.js";
import { invitePanel } from "./invite.js";
import { lobbyControls, lobbyStatus } from "./lobby-controls.js";
import { seriesPanel } from "./series.js";
import { terms } from "./terms.js";

/** @import { Race } from "../app/types.js" */
/** @import { Stage } from "./room.js" */

const MOST_EMPTY_SEATS_SHOWN = 3;

/** @type {Stage} */
export function lobby(room, signal) {
  const status = h("p", { class: "lead", role: "status" });
  const head = banner(terms(room.race), room.game.name, status, lobbyControls(room, signal));

  const seats = h("ul", { class: "roster" });
  const showSeats = region(seats, (/** @type {Race} */ race) => roster(race, room.you));
  room.follow(signal, () => {
    setText(status, lobbyStatus(room));
    showSeats(room.race);
  });
  const players = panel("Players", seats);
  const invite = room.role !== "invited" && invitePanel(room);
  return h(
    "div",
    { class: room.role === "watcher" ? "page projected" : "page" },
    illustrated(head, gameSketch(room.game)),
    h("div", { class: "columns" }, room.hosting ? [invite, players] : [players, invite]),
    seriesPanel(room, signal),
    h("div", { class: "panel" }, howToPlay(room.game)),
  );
}

/** Practice or a daily, which waits only for its player and a deal. @type {Stage} */
export function soloLobby(room, signal) {
  const body = h("div", { class: "stack", role: "status" });
  const show = region(body, (/** @type {{waiting: boolean, ready: boolean}} */ state) => {
    if (state.waiting) return h("p", { class: "lead" }, lobbyStatus(room));
    if (state.ready) return h("p", { class: "lead" }, "Dealing…");
    if (!room.hosting) {
      const own = linkButton(room.race.daily ? `daily/${room.game.id}` : "./", "Play your own");
      return [h("p", {}, "This is someone else’s game, and it has not begun."), h("div", {}, own)];
    }
    const start = () => room.app.router.go(`r/${room.race.code}`, { intent: "ready" });
    const deal = button("Deal the cards", start, { class: "primary" });
    return [h("p", {}, "The clock starts when you see the cards."), h("div", {}, deal)];
  });
  room.follow(signal, () => {
    show({ waiting: room.race.waiting_for_deal, ready: room.mine?.state === "ready" });
  });
  const head = banner(terms(room.race), room.game.name, body);
  return h(
    "div",
    { class: "page narrow" },
    head,
    h("div", { class: "panel" }, howToPlay(room.game)),
  );
}

/** @param {Race} race @param {string | null} you */
function roster({ standings, seats, host }, you) {
  const taken = standings.map((standing) =>
    h(
      "li",
      {},
      person(standing, you),
      standing.player === host && h("span", { class: "tag" }, "host"),
      standing.state === "ready"
        ? h("span", { class: "readiness ready" }, icon("check"), "Ready")
        : h("span", { class: "readiness" }, "Not ready"),
    ),
  );
  const free = seats === null ? Number(taken.length === 0) : seats - taken.length;
  const labels =
    free > MOST_EMPTY_SEATS_SHOWN ? [`${free} free seats`] : Array(free).fill("Free seat");
  return [...taken, ...labels.map((label) => h("li", { class: "free" }, label))];
}
