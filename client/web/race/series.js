import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { rankingTable } from "../ui/people.js";
import { MAX_SCORES_SHOWN } from "./match.js";
import { fetched, live } from "./parts.js";

/** @import { RaceView, Round, SeriesTable } from "../types.js" */
/** @import { Room, Component } from "./room.js" */

/**
 * Shows the running score of a race and its rematches, and updates it when any of them finishes.
 * @type {Component}
 */
export function seriesPanel(room, signal) {
  const key = () => {
    const { round, finished_rounds, status, removed, match } = room.race;
    const fitsInBanner = match && match.score.length <= MAX_SCORES_SHOWN;
    const hasScore = room.kind.hosted && !fitsInBanner && (round > 1 || finished_rounds > 0);
    return hasScore && `${finished_rounds} ${status} ${removed.length}`;
  };
  return fetched(room, signal, key, async () => {
    const series = await get("races/{code}/series", { code: room.race.code });
    const entries = () => withCurrentNames(series, room.race);
    return live(room, signal, entries, () => scorePanel(room, { ...series, entries: entries() }));
  });
}

/** @param {SeriesTable} series @param {RaceView} race */
function withCurrentNames({ entries }, { standings, missing, removed }) {
  const names = new Map([...missing, ...removed].map(({ id, name }) => [id, name]));
  for (const { player, name } of standings) names.set(player, name);
  return entries.map((entry) => ({ ...entry, name: names.get(entry.player) ?? entry.name }));
}

/** @param {Room} room @param {SeriesTable} series */
function scorePanel(room, { rounds, entries, playing }) {
  const notices = playing
    .filter(({ round }) => round <= room.race.round)
    .map((round) => stillPlaying(room, round));
  if (rounds === 0) return notices.length > 0 && panel("Series", notices);
  // Until someone scores, all would share first place.
  const hasLeader = entries.some(({ wins, points }) => wins + points > 0);
  const marked = entries.map((entry) => ({
    ...entry,
    place: hasLeader ? entry.place : null,
    note: entry.removed ? "removed" : "",
  }));
  const wins = { title: "Wins", cell: (/** @type {{wins: number}} */ entry) => entry.wins };
  if (room.race.match)
    return panel(`Match after ${counted(rounds, "race")}`, rankingTable(marked, room.you, [wins]));
  return panel(
    `Series after ${counted(rounds, "round")}`,
    notices,
    rankingTable(marked, room.you, [wins, { title: "Points", cell: (entry) => entry.points }]),
    note("A point for every player you finish ahead of."),
  );
}

/** @param {Room} room @param {Round} playing */
function stillPlaying({ race, hosting }, { code, round }) {
  const link = h("a", { href: `r/${code}/watch` }, hosting ? "Watch or end it" : "Watch it");
  const text = `Round ${round} is still being played, and counts when it is over. `;
  return h("p", { class: "notice" }, text, code !== race.code && link);
}
