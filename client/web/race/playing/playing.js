/**
 * This screen shows the table, under a slim bar with the game's name, the clock, the moves and
 * everyone's progress.
 */

import { openSettings } from "../../app/settings.js";
import { Table } from "../../table/play.js";
import { button, iconButton, iconLink } from "../../ui/controls.js";
import { closeDialogs, confirmed } from "../../ui/dialog.js";
import { h, region, setText } from "../../ui/dom.js";
import { counted, ordinal } from "../../ui/format.js";
import { gameTitle } from "../../ui/games.js";
import { outcome } from "../../ui/outcome.js";
import { spokenName } from "../../ui/people.js";
import { raceClock } from "../clock.js";
import { houseRulesSummary } from "../house-rules.js";
import { matchScore } from "../match.js";
import { openReactions, reactionFeed } from "../reactions.js";
import { whatNext } from "../what-next.js";
import { hintAsker } from "./help.js";
import { progressBars } from "./progress-bars.js";

/** @import { Standing } from "../../types.js" */
/** @import { Room, Component } from "../room.js" */

const MAX_OPPONENTS_SHOWN = 5;

/** @type {Component} */
export function playing(room, signal) {
  const felt = h("div", { class: "play-area" });
  const onHint = room.kind.hints
    ? hintAsker(room, signal, (action, reason) => table.showHint(action, reason))
    : undefined;
  const onReact = room.kind.reactions ? () => openReactions(room) : undefined;
  const table = new Table(felt, room.session, onHint, onReact);
  signal.addEventListener("abort", () => table.destroy());
  const parts = [
    h("div", {}, bar(room, signal), termsStrip(room, signal)),
    felt,
    victory(room, signal),
    opponentAnnouncements(room, signal),
  ];
  return h("div", { class: "fullscreen playing" }, parts);
}

/** @type {Component} */
function bar(room, signal) {
  /** @param {Standing[]} ranking */
  const youAndLeaders = (ranking) => [
    ...ranking.filter(({ player }) => player === room.you),
    ...ranking.filter(({ player }) => player !== room.you).slice(0, MAX_OPPONENTS_SHOWN),
  ];
  const resign = iconButton("flag", "Resign", () => askToResign(room));
  const config = h("p");
  const moves = h("span", { class: "move-count" });
  room.follow(signal, () => {
    const { playing, standing, unanswered } = room.session;
    resign.disabled = !playing;
    setText(config, room.configSummary);
    setText(moves, counted((standing?.moves ?? 0) + unanswered, "move"));
  });
  return h(
    "div",
    { class: "race-bar brand-surface" },
    iconLink("back", "Home", "./"),
    raceClock(room, signal),
    moves,
    h("div", { class: "race-title" }, h("h1", {}, gameTitle(room.game)), config),
    progressBars(room, signal, youAndLeaders),
    room.kind.reactions && reactionFeed(room, signal, "table"),
    h("div", { class: "status-slot" }),
    iconButton("sliders", "Settings", openSettings),
    resign,
  );
}

/**
 * Shows a match's score and the house rules. Every quick match has the same last call, which is not
 * worth a row of the table.
 * @param {Room} room @param {AbortSignal} signal
 */
function termsStrip(room, signal) {
  const rules = !room.kind.rated && houseRulesSummary(room.race);
  if (!rules && !room.race.match) return null;
  const parts = [matchScore(room, signal), rules && h("p", {}, rules)];
  return h("div", { class: "race-terms brand-surface" }, parts);
}

/** @param {Room} room */
async function askToResign({ kind, session }) {
  const text = ["Your best score so far stands.", kind.resignWarning].filter(Boolean).join(" ");
  const question = { title: "Resign this game?", text, yes: "Resign", no: "Keep playing" };
  if (await confirmed(question)) session.resign();
}

/** Offers the next game while the win's animation is still running. @type {Component} */
function victory(room, signal) {
  const element = h("div", { class: "victory" });
  const show = region(element, (/** @type {boolean} */ won) => {
    if (!won || !room.mine) return null;
    closeDialogs();
    const skip = button("Results", () => room.stopCelebrating());
    const actions = h("div", { class: "row" }, whatNext(room, signal), skip);
    // "Solved!" alone would read as a win to someone who was beaten to it.
    const { place } = room.mine;
    const behind = place && place > 1 && !room.kind.solo ? `${ordinal(place)}: ` : "";
    return [h("h2", {}, behind + outcome(room.mine, room.game)), actions];
  });
  room.follow(signal, () => show(room.celebrating));
  return element;
}

/** Tells a screen reader what the progress bars show at a glance. @type {Component} */
function opponentAnnouncements(room, signal) {
  const element = h("p", { class: "visually-hidden", role: "status" });
  room.follow(signal, () => {
    const [first] = room.race.standings;
    const beaten = first?.state === "won" && first.player !== room.you;
    const { last_call } = room.race;
    const isPlaying = room.mine?.state === "playing";
    const lastCall =
      last_call && isPlaying ? ` You have ${counted(last_call, "more second")}.` : "";
    setText(element, beaten ? `${spokenName(first)} has finished first.${lastCall}` : "");
  });
  return element;
}
