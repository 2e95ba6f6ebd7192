import { get, send } from "../app/api.js";
import { practise, quickMatch, raceGhost } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { linkButton } from "../ui/layout.js";

/** @import { Room, Component } from "./room.js" */

/** The one click to the next game. @type {Component} */
export function whatNext(room, signal) {
  const { app, game, race } = room;
  if (race.daily) {
    const board = `leaderboards/${game.id}/day?date=${race.daily}`;
    return linkButton(board, "The day’s leaderboard", "primary");
  }
  if (room.event) return linkButton(`events/${room.event.id}`, "Back to the event", "primary");
  if (room.ghost) {
    const label = room.mine ? "Another ghost" : "Race a ghost";
    return button(label, () => raceGhost(app, game.id), { class: "primary" });
  }
  if (room.solo) {
    const request = { game: game.id, grade: race.requested_grade ?? undefined };
    return button("New deal", () => practise(app, request), { class: "primary" });
  }

  const staysWatching = room.role === "spectator" && !room.mine;
  const next = button("", () => nextRound(room, staysWatching), {
    class: !race.rated && "primary",
  });
  const queue = () => quickMatch(app, game.id);
  const again = button(room.mine ? "Play again" : "Quick match", queue, { class: "primary" });
  const end = button("End the round", () => askToEnd(room));
  room.follow(signal, () => {
    end.hidden = !room.hosting || !room.race.can_end || room.endCalled;
    const open = room.race.rematch !== null;
    const mayOpen = room.mine ? room.mine.state !== "playing" : room.hosting;
    next.hidden = !open && !mayOpen;
    if (staysWatching) setText(next, open ? "Go to the next round" : "Open the next round");
    else if (!room.mine) setText(next, "Join the next round");
    else setText(next, open ? "Join the rematch" : race.rated ? "Unrated rematch" : "Rematch");
  });
  return h("span", { class: "contents", "aria-live": "polite" }, end, race.rated && again, next);
}

/** @param {Room} room */
async function askToEnd({ race, session }) {
  const playing = race.standings.filter(({ state }) => state === "playing").length;
  const text = `The ${counted(playing, "player")} still in it will have 15 more seconds.`;
  const question = { title: "End the round?", text, yes: "End the round", no: "Wait" };
  if (await confirmed(question)) session.end();
}

/** @param {Room} room @param {boolean} watch */
async function nextRound({ app, race, mine }, watch) {
  // Whoever comes back to an old round wants the newest one, not merely the one after it.
  const code = race.rematch
    ? (await get("races/{code}/series", { code: race.code })).latest
    : (await send("POST", "races/{code}/rematch", { code: race.code })).code;
  // Someone who did not play this round gets the invitation, which asks for their name.
  const intent = mine ? "ready" : undefined;
  await app.router.go(watch ? `r/${code}/watch` : `r/${code}`, { intent });
}
