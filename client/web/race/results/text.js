/** This module puts a race's results into text for a chat. */

import { h } from "../../ui/dom.js";
import { heldWord } from "../../ui/fair-play.js";
import { briefOutcome } from "../../ui/outcome.js";
import { disambiguated, spokenName } from "../../ui/people.js";
import { shareButtons } from "../../ui/share.js";
import { houseRulesSummary } from "../house-rules.js";
import { matchOutcome, scoresOf } from "../match.js";

/** @import { Standing } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** Returns the word for a result that is kept off the boards, if it is. @param {Standing} standing */
export function heldMark({ held, held_code }) {
  if (!held) return "";
  return heldWord(held_code);
}

/** @param {Pick<Room, "race" | "game" | "configSummary" | "link">} room */
export function resultsText({ race, game, configSummary, link }) {
  const rows = disambiguated(race.standings).map((each) => {
    const marks = [each.kind !== "person" && each.kind, heldMark(each)].filter(Boolean);
    const who = [spokenName(each), ...marks.map((mark) => `(${mark})`)].join(" ");
    return `${each.moves ? `${each.place}.` : "–"} ${who}: ${briefOutcome(each, game)}`;
  });
  const score = scoresOf(race).map((who) => `${spokenName(who)} ${who.wins}`);
  const lines = [
    `${game.name} · ${configSummary}`,
    houseRulesSummary(race),
    ...rows,
    race.match && `${matchOutcome(race) || `First to ${race.first_to}`}: ${score.join(", ")}`,
    `${link}/watch`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {Room} room */
export function copyResults(room) {
  // Without the clipboard API, as on plain HTTP, text is copied by selecting it in a field.
  const props = { class: "visually-hidden", readonly: true, tabindex: -1, "aria-label": "Results" };
  const source = h("textarea", props, resultsText(room));
  return h("div", { class: "row" }, shareButtons(source, "Copy results"), source);
}
