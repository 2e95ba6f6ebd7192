/** This module builds what a race's page shows to someone who watches. */

import { raceClock } from "../race/clock.js";
import { houseRulesSummary } from "../race/house-rules.js";
import { qrAndCode } from "../race/invite.js";
import { matchScore } from "../race/match.js";
import { progressBars } from "../race/playing/progress-bars.js";
import { reactionBar } from "../race/reactions.js";
import { streamButton } from "../race/spectator-view.js";
import { whatNext } from "../race/what-next.js";
import { iconButton, iconLink } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { linkButton } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";
import { disambiguated, spokenName } from "../ui/people.js";
import { whyHidden } from "./access.js";
import { Stage } from "./stage.js";

/** @styles "../styles/watch.css" */

/** @import { Component } from "../race/room.js" */

const LANES_PER_COLUMN = 12;
const MAX_COLUMNS = 5;

/** Fills the screen with a running race, large enough for a projector. @type {Component} */
export function spectatorScreen(room, signal) {
  const { race, game } = room;
  const stage = new Stage(room, signal);
  const summary = [room.configSummary, houseRulesSummary(race)].filter(Boolean).join(" · ");
  const head = h(
    "div",
    { class: "spectator-view-head" },
    race.tournament
      ? iconLink("back", "The tournament", `tournaments/${race.tournament}`)
      : iconLink("back", "Home", "./"),
    h("hgroup", {}, h("p", { class: "eyebrow" }, summary), h("h1", {}, gameTitle(game))),
    matchScore(room, signal),
    stage.picker,
    raceClock(room, signal),
    document.fullscreenEnabled && iconButton("screen", "Full screen", toggleFullScreen),
  );
  const columns = Math.min(MAX_COLUMNS, Math.ceil(race.standings.length / LANES_PER_COLUMN));
  const players = h(
    "div",
    { class: "spectator-view-players", tabindex: 0, role: "group", "aria-label": "Players" },
    progressBars(room, signal),
  );
  const body = h(
    "div",
    { class: "spectator-view-body", "--rows": Math.ceil(race.standings.length / columns) },
    stage.element,
    players,
  );
  // A board's caption has all that its progress bar would add.
  const hideRepeats = () =>
    players.toggleAttribute("hidden", stage.count === race.standings.length);
  stage.addEventListener("change", hideRepeats);
  hideRepeats();
  return h(
    "div",
    { class: "fullscreen brand-surface spectator-view" },
    head,
    body,
    hiddenBoardsNote(room, signal),
    foot(room, signal),
    finishAnnouncer(room, signal),
  );
}

/** Shows the boards of those still playing, on the results page. @type {Component} */
export function liveBoards(room, signal) {
  const playing = room.race.standings.filter(({ state }) => state === "playing");
  const stage = new Stage(room, signal, { among: playing.map(({ player }) => player) });
  // The viewer's own clock has stopped at their win, but this one must run on.
  const race = {
    get race() {
      return room.race;
    },
    session: { elapsedMs: () => room.session.elapsedMs() },
  };
  return h(
    "section",
    { class: "boards-panel live-boards brand-surface", "aria-label": "Live boards" },
    h("div", { class: "spread wrap" }, h("h2", {}, "Live"), stage.picker, raceClock(race, signal)),
    stage.element,
    finishAnnouncer(room, signal),
  );
}

/** Shows the boards as the race left them. @type {Component} */
export function endedBoards(room, signal) {
  const stage = new Stage(room, signal);
  return h("div", { class: "boards-panel brand-surface" }, stage.picker, stage.element);
}

/** @type {Component} */
function foot(room, signal) {
  const late = room.role !== "spectator" && !room.hosting && room.kind.hosted;
  return h(
    "div",
    { class: "spread wrap spectator-view-foot" },
    late && h("p", {}, "This round has begun. Stay here, and you can join the next."),
    !late &&
      room.kind.hosted && [
        qrAndCode(room),
        h(
          "p",
          { class: "join-line" },
          "Join with the code ",
          h("b", { class: "code" }, room.race.code),
        ),
      ],
    reactionBar(room, signal),
    h(
      "div",
      { class: "row end" },
      streamButton(room),
      room.mine?.state === "playing"
        ? linkButton(`r/${room.race.code}`, "Back to your game", "primary")
        : whatNext(room, signal),
    ),
  );
}

/** @type {Component} */
function hiddenBoardsNote(room, signal) {
  const text = h("span");
  const element = h("p", { class: "boards-note", role: "status" }, icon("eye"), text);
  room.follow(signal, () => {
    setText(text, whyHidden(room.race, room.you));
    element.hidden = !text.textContent;
  });
  return element;
}

/** Tells a screen reader of each game that ends. Every move would be too much. @type {Component} */
function finishAnnouncer(room, signal) {
  const element = h("p", { class: "visually-hidden", role: "status" });
  const ended = () => disambiguated(room.race.standings).filter(({ state }) => state !== "playing");
  const told = new Set(ended().map(({ player }) => player));
  room.follow(signal, () => {
    const news = ended().filter(({ player }) => !told.has(player));
    for (const { player } of news) told.add(player);
    const lines = news.map(
      (each) => `${spokenName(each)} has finished: ${outcome(each, room.game)}.`,
    );
    if (lines.length) setText(element, lines.join(" "));
  });
  return element;
}

function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.documentElement.requestFullscreen();
}
