/** This module shows a lobby's buttons, and what the race is waiting for. */

import { nameInput } from "../../app/profile.js";
import { absenceForfeits, barsBot, isFull } from "../../live/seat.js";
import { button, field, form } from "../../ui/controls.js";
import { confirmed } from "../../ui/dialog.js";
import { h, setText } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { linkButton } from "../../ui/layout.js";
import { spokenName } from "../../ui/people.js";
import { streamButton } from "../spectator-view.js";

/** @import { RaceView } from "../../types.js" */
/** @import { Room, Component } from "../room.js" */

/** @param {Room} room */
export function lobbyStatus(room) {
  const { race, mine } = room;
  const seated = race.standings.length;
  const ready = readyCount(race);
  if (room.session.removed) return "The host has removed you from this race. You can still watch.";
  if (barsBot(race, room.app.identity.player) && !room.hosting)
    return "This race does not allow bots, but you can watch.";
  if (race.waiting_for_deal)
    return "Waiting for a deal that is proven winnable. The game starts by itself.";
  if (absenceForfeits(race)) {
    const count = `${ready} of ${seated + race.missing.length} ready.`;
    return `${count} The race starts when everyone is.`;
  }
  if (!mine && !room.hosting && isFull(race, room.you))
    return "Every seat is taken, but you can watch.";
  if (room.role === "invited" && !room.hosting) {
    const host = race.standings.find(({ player }) => player === race.host);
    return host ? `${spokenName(host)} invites you to race.` : "You are invited to race.";
  }
  if (race.round === 1 && race.missing.length === 1)
    return `Waiting for ${spokenName(race.missing[0])}, whose seat is kept.`;
  const missing = race.missing.length > 0 ? `, ${race.missing.length} missing` : "";
  const count = `${ready} of ${seated} ready${missing}.`;
  if (race.host_away) return `${count} The host is away, so any player may start the race.`;
  if (race.seats === null)
    return `${count} ${room.hosting ? "You start" : "The host starts"} the race.`;
  if (seated < race.seats) return `Waiting for ${counted(race.seats - seated, "more player")}.`;
  return `${count} The race starts when everyone is.`;
}

/**
 * Shows the lobby's buttons. They stay the same elements throughout, so that they keep the focus.
 * @type {Component}
 */
export function lobbyControls(room, signal) {
  const { session, role } = room;
  const isReady = () => session.standing?.state === "ready";
  const ready = button("", () => (isReady() ? session.unready() : session.ready()));
  const start = button("Start the race", () => startRace(room));
  const leave = button("Leave", () => leaveLobby(room), { class: "link" });
  const play = linkButton(`r/${room.race.code}`, "Play in this race", "link");
  const join = joinForm(room);
  room.follow(signal, () => {
    const { race } = room;
    const isBarred = session.removed || barsBot(race, room.app.identity.player);
    const noSeat = isBarred || !(room.mine || hasSeatFor(race, room.you));
    const others = race.standings.filter(({ player }) => player !== room.you);
    const worthStarting = others.some(({ state }) => state === "ready");
    setText(ready, isReady() ? "I’m not ready" : "I’m ready");
    ready.classList.toggle("primary", !isReady());
    ready.hidden = role !== "player" || noSeat || (race.tournament !== null && isReady());
    const standsIn = race.host_away && session.seated;
    start.hidden = room.hosting ? race.seats === 2 && role === "player" : !standsIn;
    start.hidden ||= absenceForfeits(race);
    start.disabled = !worthStarting && !isReady();
    start.classList.toggle("primary", role === "spectator" || (isReady() && worthStarting));
    setText(leave, absenceForfeits(race) ? "Forfeit" : "Leave");
    leave.hidden = !session.seated;
    play.hidden = role !== "spectator" || noSeat;
    join.hidden = role !== "invited" || noSeat;
  });
  const back =
    room.race.tournament && linkButton(`tournaments/${room.race.tournament}`, "The tournament");
  return h(
    "div",
    { class: "row" },
    join,
    ready,
    start,
    back,
    leave,
    play,
    room.hosting && streamButton(room),
  );
}

/** Nobody new joins a tournament's race or a match that has begun. @param {RaceView} race @param {string | null} you */
function hasSeatFor(race, you) {
  return absenceForfeits(race) ? race.missing.some(({ id }) => id === you) : !isFull(race, you);
}

/** @param {Room} room */
function joinForm({ app, race }) {
  const name = nameInput(app.identity);
  const join = async () => {
    await app.identity.signIn(name.value);
    await app.router.go(`r/${race.code}`, { replace: true, intent: "join" });
  };
  const controls = h(
    "div",
    { class: "row fields" },
    !app.identity.claimed && field("Your name", name),
    h("button", { class: "primary" }, "Join the race"),
    linkButton(`r/${race.code}/watch`, "Just watch", "link"),
  );
  return form({}, join, controls);
}

/** @param {Room} room */
async function startRace({ race, session }) {
  const unready = race.standings.length + race.missing.length - readyCount(race);
  const question = {
    title: "Start without everyone?",
    text: `${counted(unready, "player")} who ${unready === 1 ? "is" : "are"} not ready will sit out this round.`,
    yes: "Start anyway",
    no: "Wait",
  };
  if (unready === 0 || (await confirmed(question))) session.start();
}

/** @param {Room} room */
async function leaveLobby({ app, session, race }) {
  const question = {
    title: race.match ? "Forfeit the match?" : "Forfeit this race?",
    text: "You give up your seat, and cannot take it again.",
    yes: "Forfeit",
    no: "Stay",
  };
  if (absenceForfeits(race) && !(await confirmed(question))) return;
  if (session.leave())
    await app.router.go(race.tournament ? `tournaments/${race.tournament}` : "./");
}

/** @param {RaceView} race */
function readyCount(race) {
  return race.standings.filter(({ state }) => state === "ready").length;
}
