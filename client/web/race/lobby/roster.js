/**
 * The roster shows who is in a lobby, who is missing from the last round, and whom the host has
 * removed.
 */

import { absenceForfeits, isFull } from "../../live/seat.js";
import { button } from "../../ui/controls.js";
import { confirmed } from "../../ui/dialog.js";
import { h, region } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { panel } from "../../ui/layout.js";
import { asRow, disambiguated, person, removeButton, spokenName } from "../../ui/people.js";

/** @import { RaceView } from "../../types.js" */
/** @import { Named } from "../../ui/people.js" */
/** @import { Room, Component } from "../room.js" */

const MAX_EMPTY_SEATS_SHOWN = 3;

/** @type {Component} */
export function rosterPanel(room, signal) {
  const seats = h("ul", { class: "roster" });
  const removedTitle = h("summary");
  const removedList = h("ul", { class: "roster" });
  // The list stays collapsed, so that a name which got someone removed is not left on a projector.
  const removed = h("details", { class: "removed" }, removedTitle, removedList);
  const showSeats = region(seats, (/** @type {RaceView} */ race) => roster(room, race));
  const showRemoved = region(removedList, (/** @type {Named[]} */ players) =>
    players.map((who) => removedPlayer(room, who)),
  );
  room.follow(signal, () => {
    const { race } = room;
    showSeats(race);
    showRemoved(room.hosting ? everyone(race).filter(({ state }) => state === "removed") : []);
    removedTitle.textContent = `Removed: ${race.removed.length}`;
    removed.hidden = !room.hosting || race.removed.length === 0;
  });
  return panel("Players", seats, removed);
}

/**
 * Returns every player of the lobby. The missing come first, since the end of a long list is off
 * the screen.
 * @param {RaceView} race
 */
function everyone({ standings, missing, removed }) {
  return disambiguated([
    ...missing.map((who) => ({ ...asRow(who), state: "missing" })),
    ...standings.map(({ player, name, bot_account, state }) => ({
      player,
      name,
      bot_account,
      state,
    })),
    ...removed.map((who) => ({ ...asRow(who), state: "removed" })),
  ]);
}

/** @param {Room} room @param {RaceView} race */
function roster(room, race) {
  const players = everyone(race).filter(({ state }) => state !== "removed");
  const taken = players.map((who) =>
    h(
      "li",
      { "data-state": who.state },
      person(who, room.you),
      who.player === race.host && h("span", { class: "tag" }, "host"),
      readiness(who.state, race),
      room.hosting &&
        who.player !== race.host &&
        !absenceForfeits(race) &&
        removalButton(room, who),
    ),
  );
  const free = absenceForfeits(race)
    ? 0
    : race.seats === null
      ? Number(taken.length === 0)
      : race.seats - taken.length;
  const labels =
    free > MAX_EMPTY_SEATS_SHOWN
      ? [`${free} free seats`]
      : Array(Math.max(free, 0)).fill("Free seat");
  return [...taken, ...labels.map((label) => h("li", { class: "free" }, label))];
}

/** @param {string} state @param {RaceView} race */
function readiness(state, { round, tournament }) {
  if (state === "missing" && (round === 1 || tournament))
    return h("span", { class: "readiness" }, "Not here yet");
  if (state === "missing") return h("span", { class: "readiness absent" }, "Missing");
  const ready = state === "ready";
  const label = h("span", { class: "readiness-label" }, ready ? "Ready" : "Not ready");
  return h(
    "span",
    { class: ready ? "readiness ready" : "readiness" },
    ready && icon("check"),
    label,
  );
}

/** @param {Room} room @param {Named & {state: string}} who */
function removalButton({ race, session }, who) {
  if (who.state === "missing" && isFull(race, null)) {
    return removeButton("Free the seat of", who, () => {
      // Someone who is let back has no seat kept, and is as welcome as anyone else.
      session.remove(who.player);
      session.readmit(who.player);
    });
  }
  return removeButton("Remove", who, async () => {
    const text = "They can watch, but not play in any round until you let them back.";
    const question = { title: `Remove ${spokenName(who)}?`, text, yes: "Remove", no: "Keep" };
    if (await confirmed(question)) session.remove(who.player);
  });
}

/** @param {Room} room @param {Named} who */
function removedPlayer({ session, you }, who) {
  const props = { class: "small", "aria-label": `Let back ${spokenName(who)}` };
  const letBack = button("Let back", () => session.readmit(who.player), props);
  return h("li", {}, person(who, you), letBack);
}
