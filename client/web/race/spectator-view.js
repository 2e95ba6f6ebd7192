/** This module joins a race's page to the code in `watch/`, which loads only when it is needed. */

import { get } from "../app/api.js";
import { sleep } from "../live/retry.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { noteScreen } from "../ui/screen.js";
import { followable } from "../watch/access.js";

/** @import { Component, Room } from "./room.js" */

const RESULTS_SHOWN_MS = 8000;
const LOOK_AGAIN_MS = 3000;
const MAX_LOOKS = 10;
const LAST_MOVE_SHOWN_MS = 2500;

/** Shows a running race to someone without a seat. @type {Component} */
export function spectatorView(room, signal) {
  const element = h("div", { class: "contents" }, h("div", { class: "fullscreen brand-surface" }));
  mount(element, "spectatorScreen", room, signal);
  return element;
}

/** Shows those who are still playing to someone who has finished, if it may. @type {Component} */
export function boardsPanel(room, signal) {
  const element = h("div", { class: "contents" });
  const isLive = () => followable(room.race, room.you).some(({ state }) => state === "playing");
  const show = whileWanted(element, "liveBoards", room, signal);
  let wasLive = false;
  room.follow(signal, () => {
    if (isLive()) show(true);
    // The last move stays in sight for a moment.
    else if (wasLive) setTimeout(() => show(false), LAST_MOVE_SHOWN_MS);
    wasLive = isLive();
  });
  return element;
}

/** Offers every player's last position once the race is over. @type {Component} */
export function finalBoards(room, signal) {
  const content = h("div");
  const element = h("details", { class: "panel" }, h("summary", {}, "The final boards"), content);
  const show = whileWanted(content, "endedBoards", room, signal);
  element.addEventListener("toggle", () => show(element.open));
  room.follow(signal, () => {
    const { race, you, session } = room;
    const isOver = race.status === "finished" && session.connection !== "closed";
    element.hidden = !isOver || followable(race, you).length < 2;
  });
  return element;
}

/** Returns the button that makes a stream overlay, or null in a solo game. @param {Room} room */
export function streamButton(room) {
  const open = async () => {
    const { openStreamDialog } = await import("../watch/stream-dialog.js");
    await openStreamDialog(room.app, { race: room.race.code });
  };
  if (room.kind.lobby === "private") return null;
  return button("Stream this", open, { class: "stream-button" });
}

/**
 * Takes a spectator on to the series' next round, once they have had time to read the results.
 * Someone who has come to look at an old round is left there.
 * @param {Room} room @param {AbortSignal} signal
 */
export function followRounds(room, signal) {
  const isOld = room.race.status === "finished" && (room.race.rematch || room.race.tournament);
  if (room.role !== "spectator" || isOld) return;
  let isWaiting = false;
  room.follow(signal, async () => {
    const { status, code, rematch, tournament, match } = room.race;
    // A tournament makes a tie's next race itself, and does not name it in this one.
    const goesOn = rematch || (tournament && match && !match.winner);
    if (isWaiting || room.mine || status !== "finished" || !goesOn) return;
    isWaiting = true;
    let looks = tournament ? MAX_LOOKS : 1;
    for (await sleep(RESULTS_SHOWN_MS); !signal.aborted; await sleep(LOOK_AGAIN_MS)) {
      const series = await get("races/{code}/series", { code }).catch(() => null);
      if (!series || signal.aborted || document.querySelector("dialog[open]")) continue;
      // After a won match, the rematch is in a new series.
      const next = series.latest === code ? room.race.rematch : series.latest;
      if (next) return room.app.router.go(`r/${next}/watch`, { replace: true });
      looks -= 1;
      if (!looks) break;
    }
    isWaiting = false;
  });
}

/** @typedef {keyof typeof import("../watch/screens.js")} ScreenName */

/**
 * Returns a function that shows a screen in `element`, or takes it away.
 * @param {HTMLElement} element @param {ScreenName} name @param {Room} room
 * @param {AbortSignal} signal
 */
function whileWanted(element, name, room, signal) {
  /** @type {AbortController | null} */
  let showing = null;
  signal.addEventListener("abort", () => showing?.abort());
  return (/** @type {boolean} */ wanted) => {
    if (signal.aborted || wanted === Boolean(showing)) return;
    showing?.abort();
    fill(element);
    showing = wanted ? new AbortController() : null;
    if (showing) mount(element, name, room, showing.signal);
  };
}

/**
 * @param {HTMLElement} element @param {ScreenName} name @param {Room} room
 * @param {AbortSignal} signal
 */
async function mount(element, name, room, signal) {
  const loaded = await import("../watch/screens.js").catch(() => null);
  if (signal.aborted) return;
  if (loaded) return void fill(element, loaded[name](room, signal));
  const reload = button("Reload", () => location.reload());
  fill(element, h("div", { class: "page" }, note("The boards could not be loaded."), reload));
  noteScreen();
}
