/** This module tells a player what they agree to by playing: the rules, and who can watch. */

import { h } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { panel } from "../../ui/layout.js";
import { houseRulesEffects, houseRulesSummary } from "../house-rules.js";
import { live } from "../parts.js";

/** @import { RaceView, Tournament } from "../../types.js" */
/** @import { Component, Room } from "../room.js" */

const LAST_PLAYER = "if you are the last one playing, and once the race is over";

/** @type {Record<RaceView["boards"], string>} */
const WHO_SEES = {
  hidden: `Your board is hidden while you race. Others can see it only ${LAST_PLAYER}.`,
  host: `A host who does not play can see your board at any time, and may show or stream it. Others can see it only ${LAST_PLAYER}.`,
  everyone: "Anyone who is not playing can see your board at any time.",
};

/** @param {RaceView} race */
export const whoSeesBoards = ({ boards }) => WHO_SEES[boards];

/** @type {Component} */
export function termsPanel(room, signal) {
  const build = () => {
    const items = terms(room).map(([name, text]) => [h("dt", {}, name), h("dd", {}, text)]);
    return panel("About this race", h("dl", { class: "terms" }, ...items));
  };
  return live(room, signal, () => terms(room), build);
}

/** @param {Room} room */
function terms({ race, tournament }) {
  const rules = houseRulesSummary(race);
  return [
    ["Match", matchTerms(race)],
    ["House rules", rules && `${rules}. ${houseRulesEffects(race)}`],
    ["Boards", whoSeesBoards(race) + (race.boards === "hidden" ? "" : " The race is unranked.")],
    ["Bots", race.bots && "Bot accounts may play, and are labelled. The race is unranked."],
    ["Listing", listing(race, tournament)],
  ].filter(([, text]) => text);
}

/** @param {RaceView} race */
function matchTerms({ first_to, kind }) {
  if (first_to === null) return "";
  const absence =
    kind === "tournament"
      ? "Whoever is not ready by a race’s deadline forfeits."
      : "Between races, whoever is not ready within 2 minutes of a rival forfeits.";
  return `First to ${counted(first_to, "win")}. A tied race counts for nobody. ${absence}`;
}

/** @param {RaceView} race @param {Tournament | null} tournament */
function listing({ listed }, tournament) {
  if (tournament && !tournament.club)
    return "Once it starts, this race is listed on the home page, where anyone can watch.";
  return listed
    ? "This race is listed on the home page, where anyone can find it."
    : "This race is not listed on the home page.";
}
