/** This screen shows a running race to spectators, large enough for a projector. */

import { iconButton, iconLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { linkButton } from "../ui/layout.js";
import { raceClock } from "./clock.js";
import { qrAndCode } from "./invite.js";
import { progressBars } from "./progress-bars.js";
import { whatNext } from "./what-next.js";

const LANES_PER_COLUMN = 12;
const MAX_COLUMNS = 5;

/** @type {import("./room.js").Component} */
export function spectatorView(room, signal) {
  const { race, game } = room;
  const columns = Math.min(MAX_COLUMNS, Math.ceil(race.standings.length / LANES_PER_COLUMN));
  const rows = Math.ceil(race.standings.length / columns);
  const head = h(
    "div",
    { class: "spectator-view-head" },
    iconLink("back", "Home", "./"),
    h("div", {}, h("p", { class: "eyebrow" }, room.configSummary), h("h1", {}, gameTitle(game))),
    raceClock(room, signal),
    document.fullscreenEnabled && iconButton("screen", "Full screen", toggleFullScreen),
  );
  const late = room.role !== "spectator" && !room.hosting && room.kind.hosted;
  const foot = h(
    "div",
    { class: "spread wrap" },
    late && h("p", {}, "This round has begun. Stay here, and you can join the next."),
    !late && room.kind.hosted && qrAndCode(room),
    room.mine?.state === "playing"
      ? linkButton(`r/${race.code}`, "Back to your game", "primary")
      : h("div", { class: "row" }, whatNext(room, signal)),
  );
  const layout = { class: "fullscreen brand-surface spectator-view", "--rows": rows };
  const players = h(
    "div",
    { class: "spectator-view-players", tabindex: 0, role: "group", "aria-label": "Players" },
    progressBars(room, signal),
  );
  return h("div", layout, head, players, foot);
}

function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.documentElement.requestFullscreen();
}
