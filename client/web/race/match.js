/** This module shows a match, which is a series that ends when someone has `first_to` wins. */

import { h, region } from "../ui/dom.js";
import {
  asRow,
  disambiguated,
  labelledName,
  namesakeTag,
  nameText,
  spokenName,
} from "../ui/people.js";

/** @import { RaceView } from "../types.js" */
/** @import { Room } from "./room.js" */

export const MAX_SCORES_SHOWN = 3;

/** Returns whether the race belongs to a match that nobody has won yet. @param {RaceView} race */
export const isUndecided = ({ match }) => match !== null && match.winner === null;

/** Returns whether this was the last race of a match that has a winner. @param {RaceView} race */
export const endsMatch = ({ match, round, finished_rounds }) =>
  Boolean(match?.winner) && round === finished_rounds;

/**
 * Returns everyone's wins, the leader first. A player with a kept seat may have no entry yet.
 * @param {RaceView} race
 */
export function scoresOf({ match, missing }) {
  const score = match?.score ?? [];
  const awaited = missing.filter(({ id }) => !score.some(({ player }) => player === id));
  return disambiguated([...score, ...awaited.map((who) => ({ ...asRow(who), wins: 0 }))]);
}

/** Returns whether one more win would decide the match. @param {RaceView} race */
export function isMatchPoint(race) {
  const leaderWins = scoresOf(race)[0]?.wins ?? 0;
  return isUndecided(race) && leaderWins > 0 && leaderWins + 1 === race.first_to;
}

/**
 * Returns who has won the match, or an empty string.
 * @param {RaceView} race @param {string | null} [you]
 */
export function matchOutcome(race, you) {
  const winner = scoresOf(race).find(({ player }) => player === race.match?.winner);
  if (!winner) return "";
  const who = winner.player === you ? "You win" : `${spokenName(winner)} wins`;
  return `${who} the match${race.match?.by_forfeit ? " by forfeit" : ""}`;
}

/**
 * Shows the score in one line, and nothing outside a match.
 * @param {Pick<Room, "race" | "you" | "follow">} room @param {AbortSignal} signal
 */
export function matchScore(room, signal) {
  const element = h("p", { class: "match-score" });
  const current = () => {
    const { race, you } = room;
    if (!race.match) return null;
    const all = race.status === "lobby" && race.round === 1 ? [] : scoresOf(race);
    const own = all.filter(({ player }) => player === you);
    // In a crowd, those without a win would be an arbitrary few.
    const isCrowd = all.length > MAX_SCORES_SHOWN;
    const scores = [
      ...own,
      ...all.filter(({ player, wins }) => player !== you && (wins || !isCrowd)),
    ];
    return { scores: scores.slice(0, MAX_SCORES_SHOWN), matchPoint: isMatchPoint(race) };
  };
  const show = region(element, (/** @type {ReturnType<typeof current>} */ state) => {
    if (!state) return null;
    const sides = state.scores.map((who) =>
      h(
        "span",
        { class: "match-side" },
        who.player === room.you ? nameText("You") : [labelledName(who), namesakeTag(who)],
        " ",
        h("b", {}, who.wins),
        " ",
      ),
    );
    return [
      ...sides,
      h("span", { class: "match-target" }, `First to ${room.race.first_to} `),
      state.matchPoint && h("b", { class: "match-point" }, "Match point"),
    ];
  });
  room.follow(signal, () => show(current()));
  return element;
}
