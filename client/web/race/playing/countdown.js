import { play } from "../../sound/play.js";
import { h, region } from "../../ui/dom.js";
import { gameTitle } from "../../ui/games.js";
import { disambiguated, person } from "../../ui/people.js";
import { keepTicking } from "../clock.js";
import { houseRulesSummary } from "../house-rules.js";
import { matchScore } from "../match.js";

const MAX_NAMES_SHOWN = 6;

/** @type {import("../room.js").Component} */
export function countdown(room, signal) {
  const { race, game, session } = room;
  const count = h("div", { class: "count", role: "alert" });
  const show = region(count, (/** @type {number} */ seconds) => {
    if (seconds) play("count");
    return h("span", { class: "count-card" }, seconds || "Go");
  });
  if (document.hidden && session.seated) play("callBack");
  const rules = houseRulesSummary(race);
  keepTicking(signal, () => show(Math.ceil((session.countdownMs() ?? 0) / 1000)));
  const names = disambiguated(race.standings).map((standing) => person(standing, room.you));
  const entrants = names.length > MAX_NAMES_SHOWN ? `${names.length} players` : names;
  return h(
    "div",
    { class: "fullscreen brand-surface countdown" },
    h("div", {}, h("p", { class: "eyebrow" }, room.configSummary), h("h1", {}, gameTitle(game))),
    count,
    h(
      "div",
      { class: "stack" },
      race.match
        ? matchScore(room, signal)
        : h("div", { class: "row" }, !room.kind.solo && entrants),
      rules && h("p", {}, rules),
    ),
  );
}
