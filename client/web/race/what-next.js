import { get, send } from "../app/api.js";
import { practise, quickMatch, raceGhost } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { linkButton } from "../ui/layout.js";

/** @import { Room, Stage } from "./room.js" */

/** The one click to the next game. @type {Stage} */
export function whatNext(room, signal) {
  const { app, game, race } = room;
  if (race.daily) return linkButton(`daily/${game.id}`, "Today’s leaderboard", "primary");
  if (room.event) return linkButton(`events/${room.event.id}`, "Back to the event", "primary");
  if (room.ghost) {
    const label = room.mine ? "Another ghost" : "Race a ghost";
    return button(label, () => raceGhost(app, game.id), { class: "primary" });
  }
  if (room.solo)
    return button("New deal", () => practise(app, { game: game.id }), { class: "primary" });

  const staysWatching = room.role === "watcher" && !room.mine;
  const next = button("", () => nextRound(room, staysWatching), {
    class: !race.rated && "primary",
  });
  const queue = () => quickMatch(app, game.id);
  const again = button(room.mine ? "Play again" : "Quick match", queue, { class: "primary" });
  room.follow(signal, () => {
    const open = room.race.rematch !== null;
    const mayOpen = room.mine ? room.mine.state !== "playing" : room.hosting;
    next.hidden = !open && !mayOpen;
    if (staysWatching) setText(next, open ? "Go to the next round" : "Open the next round");
    else if (!room.mine) setText(next, "Join the next round");
    else setText(next, open ? "Join the rematch" : race.rated ? "Unrated rematch" : "Rematch");
  });
  return h("span", { class: "contents", "aria-live": "polite" }, race.rated && again, next);
}

/** @param {Room} room @param {boolean} watch */
async function nextRound({ app, race }, watch) {
  if (!watch) await app.identity.signIn();
  // Whoever comes back to an old round wants the newest one, not merely the one after it.
  const code = race.rematch
    ? (await get(`races/${race.code}/series`)).latest
    : (await send("POST", `races/${race.code}/rematch`)).code;
  await app.router.go(watch ? `r/${code}/watch` : `r/${code}`, { intent: "ready" });
}
