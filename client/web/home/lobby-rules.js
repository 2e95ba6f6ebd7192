/** This module decides what the public lobby means for one viewer. */

import { isFull } from "../live/seat.js";

/** @import { LobbyView, RaceView } from "../types.js" */

/**
 * Leaves the viewer, and those whom they have blocked, out of the queues.
 * @param {Pick<LobbyView, "waiting" | "queues">} lobby
 * @param {{id: string | null, games: string[]}} viewer The games are those that they wait in.
 * @param {string[]} blocked
 */
export function othersWaiting({ waiting, queues }, viewer, blocked) {
  const key = (/** @type {string[]} */ games) => [...games].sort().join();
  // A viewer who hides is listed without a name, like anyone else who does.
  const own =
    waiting.find(({ player }) => player?.id === viewer.id) ??
    waiting.findLast(({ player, games }) => !player && key(games) === key(viewer.games));
  const left = waiting.filter((each) => each === own || blocked.includes(each.player?.id ?? ""));
  const counts = { ...queues };
  for (const game of left.flatMap(({ games }) => games)) counts[game] -= 1;
  return { people: waiting.filter((each) => !left.includes(each)), counts };
}

/**
 * Returns what the viewer can do with a listed race.
 * @param {RaceView} race @param {string | null} you
 * @returns {"open" | "join" | "watch"}
 */
export function wayInto(race, you) {
  if (race.standings.some(({ player }) => player === you)) return "open";
  if (race.status !== "lobby" || race.kind !== "friendly" || race.host === you) return "watch";
  if (race.missing.some(({ id }) => id === you)) return "join";
  const isClosed = race.first_to !== null && race.round > 1;
  const isRemoved = race.removed.some(({ id }) => id === you);
  return isClosed || isRemoved || isFull(race, you) ? "watch" : "join";
}
