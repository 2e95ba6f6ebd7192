import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, region, setText } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { gameSketch, howToPlay } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { banner, illustrated, linkButton, panel } from "../ui/layout.js";
import { person, removeButton } from "../ui/people.js";
import { invitePanel } from "./invite.js";
import { lobbyControls, lobbyStatus } from "./lobby-controls.js";
import { seriesPanel } from "./series.js";

/** @import { Race, Standing } from "../app/types.js" */
/** @import { Room, Stage } from "./room.js" */

const MOST_EMPTY_SEATS_SHOWN = 3;

/** @type {Stage} */
export function lobby(room, signal) {
  const status = h("p", { class: "lead", role: "status" });
  const head = banner(room.terms, room.game.name, status, lobbyControls(room, signal));

  const seats = h("ul", { class: "roster" });
  const showSeats = region(seats, (/** @type {Race} */ race) => roster(room, race));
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
    howToPlay(room.game),
  );
}

/** Practice, a daily, an event or a ghost: it waits only for its player and a deal. @type {Stage} */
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
  const rival = room.ghost && person(room.ghost, room.you);
  const head = banner(room.terms, room.game.name, rival, body);
  return h("div", { class: "page narrow" }, head, howToPlay(room.game));
}

/** @param {Room} room @param {Race} race */
function roster(room, { standings, seats, host }) {
  const taken = standings.map((standing) =>
    h(
      "li",
      {},
      person(standing, room.you),
      standing.player === host && h("span", { class: "tag" }, "host"),
      standing.state === "ready"
        ? h("span", { class: "readiness ready" }, icon("check"), "Ready")
        : h("span", { class: "readiness" }, "Not ready"),
      room.hosting &&
        standing.player !== host &&
        removeButton("Remove", standing, () => askToRemove(room, standing)),
    ),
  );
  const free = seats === null ? Number(taken.length === 0) : seats - taken.length;
  const labels =
    free > MOST_EMPTY_SEATS_SHOWN ? [`${free} free seats`] : Array(free).fill("Free seat");
  return [...taken, ...labels.map((label) => h("li", { class: "free" }, label))];
}

/** @param {Room} room @param {Standing} standing */
async function askToRemove({ session }, { player, name }) {
  const text = "They can still watch this race, but not sit in it again.";
  const question = { title: `Remove ${isolated(name)}?`, text, yes: "Remove", no: "Keep" };
  if (await confirmed(question)) session.remove(player);
}
