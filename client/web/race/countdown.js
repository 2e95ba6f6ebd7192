import { h, region } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { person, toldApart } from "../ui/people.js";
import { keepTicking } from "./clock.js";

const MOST_NAMES_SHOWN = 6;

/** @type {import("./room.js").Stage} */
export function countdown(room, signal) {
  const { race, game, session } = room;
  const count = h("div", { class: "count", role: "alert" });
  const show = region(count, (/** @type {number} */ seconds) =>
    h("span", { class: "count-card" }, seconds || "Go"),
  );
  keepTicking(signal, () => show(Math.ceil((session.countdownMs() ?? 0) / 1000)));
  const names = toldApart(race.standings).map((standing) => person(standing, room.you));
  const field = names.length > MOST_NAMES_SHOWN ? `${names.length} players` : names;
  return h(
    "div",
    { class: "fullscreen baize countdown" },
    h("div", {}, h("p", { class: "eyebrow" }, room.terms), h("h1", {}, gameTitle(game))),
    count,
    h("div", { class: "row" }, !room.solo && field),
  );
}
