/**
 * This page is where a race's link leads. Its screen follows the race: the lobby, the countdown,
 * the table or the spectator view, and the results.
 */

import { ApiError, get } from "../app/api.js";
import { eventOf } from "../clubs/events.js";
import { backToQueue, matchLobby } from "../match/lobby.js";
import { connectionStatus } from "../race/connection-status.js";
import { countdown } from "../race/countdown.js";
import { watchNextRounds } from "../race/host-presence.js";
import { expiredLobby, lobby, privateLobby } from "../race/lobby.js";
import { playing } from "../race/playing.js";
import { results } from "../race/results.js";
import { Room } from "../race/room.js";
import { spectatorView } from "../race/spectator-view.js";
import { closeDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { toast } from "../ui/toast.js";

/** @import { Component } from "../race/room.js" */

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { params, signal, intent }) {
  const race = await get("races/{code}", { code: params.code }).catch((error) => {
    // A match is deleted as soon as the other player backs out.
    if (intent === "match" && error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
  if (!race) {
    signal.throwIfAborted();
    return backToQueue(app, app.game().id).then(() => null);
  }
  const event = await eventOf(app, race);
  const seated = race.standings.some(({ player }) => player === app.identity.id);
  const latecomer = race.rematch && !seated && !params.watch;
  const series = latecomer ? await get("races/{code}/series", { code: race.code }) : null;
  signal.throwIfAborted();
  if (series) {
    const watch = race.host === app.identity.id ? "/watch" : "";
    await app.router.go(`r/${series.latest}${watch}`, { replace: true });
    return null;
  }

  const role = params.watch ? "spectator" : seated || intent ? "player" : "invited";
  const room = new Room(app, race, event, role, signal);
  if (role === "player" && (intent === "ready" || room.kind.lobby === "matched"))
    room.session.ready();
  room.session.addEventListener("error", (error) => {
    toast(sentence(/** @type {CustomEvent} */ (error).detail.message));
  });
  followSeries(room, signal);
  return { title: `${room.game.name} ${race.code}`, content: screens(room, signal) };
}

/** @param {Room} room @param {AbortSignal} signal */
function followSeries(room, signal) {
  let { endCalled } = room;
  let isWatching = false;
  room.follow(signal, () => {
    const { app, race } = room;
    if (room.endCalled && !endCalled && race.status === "running")
      toast("The host has ended the round. A few seconds are left.");
    endCalled = room.endCalled;
    if (race.rematch && !isWatching) watchNextRounds(app, race, signal);
    isWatching = race.rematch !== null;
  });
}

/**
 * Returns an element that holds the right screen at all times.
 * @param {Room} room @param {AbortSignal} signal
 */
function screens(room, signal) {
  const element = h("div", { class: "race-page", tabindex: -1 });
  const status = connectionStatus(room, signal);
  /** @type {Component | null} */
  let shown = null;
  let leaving = new AbortController();
  signal.addEventListener("abort", () => leaving.abort());
  room.follow(signal, () => {
    const screen = screenFor(room);
    if (screen === shown) return;
    shown = screen;
    leaving.abort();
    leaving = new AbortController();
    closeDialogs();
    element.replaceChildren(screen(room, leaving.signal));
    if (screen !== expiredLobby) (element.querySelector(".status-slot") ?? element).append(status);
    scrollTo(0, 0);
    if (!element.contains(document.activeElement)) element.focus({ preventScroll: true });
  });
  return element;
}

/** @param {Room} room @returns {Component} */
function screenFor(room) {
  const { status } = room.race;
  if (status === "lobby" && room.kind.lobby === "matched") return matchLobby;
  if (status === "lobby" && room.session.connection === "closed") return expiredLobby;
  if (status !== "finished" && !room.session.race) return connecting;
  if (status === "lobby") return room.kind.lobby === "private" ? privateLobby : lobby;
  if (status === "countdown") return countdown;
  if (room.session.standing?.state === "playing" || room.celebrating) return playing;
  return status === "finished" || room.session.seated ? results : spectatorView;
}

/** @type {Component} */
function connecting() {
  return h("div", { class: "page" }, h("h1", { class: "connecting" }, "Connecting…"));
}
