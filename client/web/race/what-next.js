import { get, send } from "../app/api.js";
import { practise, quickMatch, raceGhost } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { linkButton } from "../ui/layout.js";
import { endsMatch } from "./match.js";

/** @import { KindRules } from "./kinds.js" */
/** @import { Room, Component } from "./room.js" */

/** Offers the one click to the next game. @type {Component} */
export function whatNext(room, signal) {
  return NEXT[room.kind.next](room, signal);
}

/** @type {Record<KindRules["next"], Component>} */
const NEXT = {
  new_deal: newDeal,
  rematch: (room, signal) => nextRoundButtons(room, signal, { withQueue: false }),
  queue: (room, signal) => nextRoundButtons(room, signal, { withQueue: true }),
  leaderboard: ({ game, race }) =>
    linkButton(
      `leaderboards/${game.id}/day?date=${race.daily}`,
      "The day’s leaderboard",
      "primary",
    ),
  // Only the club's members can learn which event it is.
  event: (room) =>
    room.event
      ? linkButton(`events/${room.event.id}`, "Back to the event", "primary")
      : newDeal(room),
  tournament: ({ race }) =>
    linkButton(`tournaments/${race.tournament}`, "Back to the tournament", "primary"),
  ghost: ({ app, game, mine }) =>
    button(mine ? "Another ghost" : "Race a ghost", () => raceGhost(app, game.id), {
      class: "primary",
    }),
};

/** @param {Room} room */
function newDeal({ app, game, race }) {
  const request = { game: game.id, grade: race.requested_grade };
  return button("New deal", () => practise(app, request), { class: "primary" });
}

/** @param {Room} room @param {AbortSignal} signal @param {{withQueue: boolean}} options */
function nextRoundButtons(room, signal, { withQueue }) {
  const { app, game } = room;
  const staysWatching = room.role === "spectator" && !room.mine;
  const next = button("", () => nextRound(room, staysWatching), {
    class: !withQueue && "primary",
  });
  const queue = () => quickMatch(app, game.id);
  const again = button(room.mine ? "Play again" : "Quick match", queue, { class: "primary" });
  const end = button("End the round", () => askToEnd(room));
  room.follow(signal, () => {
    end.hidden = !room.hosting || !room.race.can_end || room.endCalled;
    const open = room.race.rematch !== null;
    const mayOpen = room.mine ? room.mine.state !== "playing" : room.hosting;
    const awaitsScore = room.race.match !== null && room.race.status !== "finished";
    next.hidden = !open && (!mayOpen || awaitsScore);
    setText(next, nextRoundLabel(room, staysWatching));
  });
  return h("span", { class: "contents", "aria-live": "polite" }, end, withQueue && again, next);
}

/** @param {Room} room @param {boolean} staysWatching */
function nextRoundLabel({ race, mine, kind }, staysWatching) {
  const open = race.rematch !== null;
  if (endsMatch(race)) return open ? "Go to the new match" : "New match";
  if (race.match?.winner) return "Go to the last race";
  if (staysWatching) return open ? "Go to the next round" : "Open the next round";
  if (!mine) return "Join the next round";
  if (race.match) return "Next race";
  return open ? "Join the rematch" : kind.rated ? "Unrated rematch" : "Rematch";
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
    ? (await get("races/{code}/series", { code: race.rematch })).latest
    : (await send("POST", "races/{code}/rematch", { code: race.code })).code;
  // Someone who did not play this round gets the invitation, which asks for their name.
  const intent = mine ? "ready" : undefined;
  await app.router.go(watch ? `r/${code}/watch` : `r/${code}`, { intent });
}
