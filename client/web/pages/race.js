/** A race's link. What it shows follows the race: lobby, countdown, table or stands, results. */

import { ApiError, get } from "../app/api.js";
import { eventOf } from "../clubs/events.js";
import { backToQueue, matchLobby } from "../match/lobby.js";
import { connectionSign } from "../race/connection-sign.js";
import { countdown } from "../race/countdown.js";
import { attendNextRounds } from "../race/host-presence.js";
import { expiredLobby, lobby, soloLobby } from "../race/lobby.js";
import { playing } from "../race/playing.js";
import { results } from "../race/results.js";
import { Room } from "../race/room.js";
import { stands } from "../race/stands.js";
import { closeDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { toast } from "../ui/toast.js";

/** @import { Race } from "../app/types.js" */
/** @import { Stage } from "../race/room.js" */

/** @param {import("../app/app.js").App} app @param {import("../app/router.js").Visit} visit */
export async function render(app, { params, signal, intent }) {
  /** @type {Race | null} */
  const race = await get(`races/${params.code}`).catch((error) => {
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
  const series = latecomer ? await get(`races/${race.code}/series`) : null;
  signal.throwIfAborted();
  if (series) {
    const watch = race.host === app.identity.id ? "/watch" : "";
    await app.router.go(`r/${series.latest}${watch}`, { replace: true });
    return null;
  }

  const role = params.watch ? "watcher" : seated || intent ? "player" : "invited";
  const room = new Room(app, race, event, role, signal);
  if (role === "player" && (intent === "ready" || race.rated)) room.session.ready();
  room.session.addEventListener("error", (problem) => {
    toast(sentence(/** @type {CustomEvent} */ (problem).detail.message));
  });
  followSeries(room, signal);
  return { title: `${room.game.name} ${race.code}`, content: stages(room, signal) };
}

/** @param {Room} room @param {AbortSignal} signal */
function followSeries(room, signal) {
  let { endCalled } = room;
  let isAttending = false;
  room.follow(signal, () => {
    const { app, race } = room;
    if (room.endCalled && !endCalled && race.status === "running")
      toast("The host has ended the round. A few seconds are left.");
    endCalled = room.endCalled;
    if (race.rematch && !isAttending) attendNextRounds(app, race, signal);
    isAttending = race.rematch !== null;
  });
}

/** An element that holds the right stage at all times. @param {Room} room @param {AbortSignal} signal */
function stages(room, signal) {
  const element = h("div", { class: "stage", tabindex: -1 });
  const sign = connectionSign(room, signal);
  /** @type {Stage | null} */
  let shown = null;
  let staging = new AbortController();
  signal.addEventListener("abort", () => staging.abort());
  room.follow(signal, () => {
    const stage = stageFor(room);
    if (stage === shown) return;
    shown = stage;
    staging.abort();
    staging = new AbortController();
    closeDialogs();
    element.replaceChildren(stage(room, staging.signal));
    if (stage !== expiredLobby) (element.querySelector(".sign-place") ?? element).append(sign);
    scrollTo(0, 0);
    if (!element.contains(document.activeElement)) element.focus({ preventScroll: true });
  });
  return element;
}

/** @param {Room} room @returns {Stage} */
function stageFor(room) {
  const { status } = room.race;
  if (status === "lobby" && room.race.rated) return matchLobby;
  if (status === "lobby" && room.session.connection === "closed") return expiredLobby;
  if (status !== "finished" && !room.session.race) return connecting;
  if (status === "lobby") return room.solo || room.ghost ? soloLobby : lobby;
  if (status === "countdown") return countdown;
  if (room.session.standing?.state === "playing" || room.celebrating) return playing;
  return status === "finished" || room.session.seated ? results : stands;
}

/** @type {Stage} */
function connecting() {
  return h("div", { class: "page" }, h("h1", { class: "connecting" }, "Connecting…"));
}
