/**
 * This page is where a race's link leads. Its screen follows the race: the lobby, the countdown,
 * the table or the spectator view, and the results.
 */

import { ApiError, get } from "../app/api.js";
import { absenceForfeits, barsBot } from "../live/seat.js";
import { backToQueue, matchLobby } from "../match/lobby.js";
import { connectionStatus } from "../race/connection-status.js";
import { contestOf } from "../race/contest.js";
import { watchNextRounds } from "../race/host-presence.js";
import { KINDS } from "../race/kinds.js";
import { closedLobby } from "../race/lobby/closed.js";
import { callBackAtDeadline } from "../race/lobby/deadline.js";
import { lobby, privateLobby } from "../race/lobby/lobby.js";
import { countdown } from "../race/playing/countdown.js";
import { Room } from "../race/room.js";
import { followRounds, spectatorView } from "../race/spectator-view.js";
import { playRaceSounds } from "../sound/race-sounds.js";
import { closeDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { afterPaint, noteScreen } from "../ui/screen.js";
import { toast } from "../ui/toast.js";

/** @import { Component, Role } from "../race/room.js" */
/** @import { RaceView } from "../types.js" */

/** @typedef {{component: Component, leaving: AbortController, content: HTMLElement}} Screen */

/** The countdown gets its own first frames before the table is built. */
const PREPARE_AFTER_MS = 100;
/** The table is painted under the countdown this long before the deal, and hidden until then. */
const PAINT_AHEAD_MS = 500;

/** @type {typeof import("../race/later-screens.js") | null} */
let later = null;

async function loadLaterScreens() {
  later ??= await import("../race/later-screens.js");
}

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
  const contest = await contestOf(app, race);
  const seated = race.standings.some(({ player }) => player === app.identity.id);
  const latecomer = !seated && !params.watch && !race.tournament;
  // The round after a match's last is the first of another series.
  const series =
    latecomer && race.rematch ? await get("races/{code}/series", { code: race.rematch }) : null;
  signal.throwIfAborted();
  if (series) {
    const watch = race.host === app.identity.id ? "/watch" : "";
    await app.router.go(`r/${series.latest}${watch}`, { replace: true });
    return null;
  }

  const onlyWatches = params.watch || barsBot(race, app.identity.player);
  const role = onlyWatches ? "spectator" : roleIn(race, app.identity.id, Boolean(intent));
  if (role === "player" || race.status !== "lobby") await loadLaterScreens();
  // The table arrives while the invitation is read. If it fails, joining asks again.
  else
    afterPaint()
      .then(loadLaterScreens)
      .catch(() => null);
  signal.throwIfAborted();
  const room = new Room(app, race, contest, role, signal);
  app.enter(room, signal);
  const checksIn = ["matched", "scheduled"].includes(room.kind.lobby);
  if (role === "player" && (intent === "ready" || checksIn)) room.session.ready();
  if (role === "player" && room.kind.lobby !== "matched")
    callBackAtDeadline(app, room.session, signal);
  room.session.addEventListener("error", (error) => {
    toast(sentence(/** @type {CustomEvent} */ (error).detail.message));
  });
  followSeries(room, signal);
  followRounds(room, signal);
  playRaceSounds(room, signal);
  return { title: `${room.game.name} ${race.code}`, content: screens(room, signal) };
}

/**
 * @param {RaceView} race @param {string | null} you @param {boolean} hasJoined
 * @returns {Role}
 */
function roleIn(race, you, hasJoined) {
  const isSeated = race.standings.some(({ player }) => player === you);
  // A kept seat is taken unasked only by a challenger, or by someone who would forfeit.
  const sitsUnasked = absenceForfeits(race) || (race.round === 1 && race.host === you);
  const isAwaited = sitsUnasked && race.missing.some(({ id }) => id === you);
  if (isSeated || isAwaited) return "player";
  if (KINDS[race.kind].lobby === "scheduled") return "spectator";
  return hasJoined ? "player" : "invited";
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
  /** Building a screen may itself change the room. @type {Component | null} */
  let wanted = null;
  /** @type {Screen | null} */
  let shown = null;
  /** The table is built and laid out unseen during the countdown. @type {Screen | null} */
  let prepared = null;
  /** @param {Component} component @returns {Screen} */
  function build(component) {
    const leaving = new AbortController();
    return { component, leaving, content: element.appendChild(component(room, leaving.signal)) };
  }
  function prepareTable() {
    if (signal.aborted || shown?.component !== countdown || !later || !room.session.seated) return;
    prepared ??= build(later.playing);
    const { classList } = prepared.content;
    classList.add("prepared", "concealed");
    prepared.content.inert = true;
    const delay = (room.session.countdownMs() ?? 0) - PAINT_AHEAD_MS;
    setTimeout(() => classList.remove("concealed"), delay);
  }
  signal.addEventListener("abort", () => {
    shown?.leaving.abort();
    prepared?.leaving.abort();
  });
  room.follow(signal, function show() {
    if (!later && room.race.status !== "lobby")
      loadLaterScreens().then(() => signal.aborted || show());
    const screen = screenFor(room);
    if (screen === wanted) return;
    wanted = screen;
    const kept = prepared?.component === screen ? prepared : null;
    for (const old of kept ? [shown] : [shown, prepared]) {
      old?.leaving.abort();
      old?.content.remove();
    }
    closeDialogs();
    prepared = null;
    shown = kept ?? build(screen);
    shown.content.classList.remove("prepared", "concealed");
    shown.content.inert = false;
    noteScreen();
    status.remove();
    if (screen === countdown) setTimeout(prepareTable, PREPARE_AFTER_MS);
    if (screen !== closedLobby) (element.querySelector(".status-slot") ?? element).append(status);
    scrollTo(0, 0);
    if (!element.contains(document.activeElement)) element.focus({ preventScroll: true });
  });
  return element;
}

/** @param {Room} room @returns {Component} */
function screenFor(room) {
  const { status } = room.race;
  if (status === "lobby" && room.kind.lobby === "matched") return matchLobby;
  if (status === "lobby" && room.session.connection === "closed") return closedLobby;
  // Only a seat needs the socket, which takes three round trips to open.
  const needsSocket = status === "lobby" ? room.role === "player" : status !== "finished";
  if (needsSocket && !room.session.race) return connecting;
  if (status === "lobby") return room.kind.lobby === "private" ? privateLobby : lobby;
  if (status === "countdown") return countdown;
  if (status === "running" && !room.session.seated) return spectatorView;
  if (!later) return connecting;
  const isAtTable = room.session.standing?.state === "playing" || room.celebrating;
  return isAtTable ? later.playing : later.results;
}

/** @type {Component} */
function connecting() {
  return h("div", { class: "page" }, h("h1", { class: "connecting" }, "Connecting…"));
}
