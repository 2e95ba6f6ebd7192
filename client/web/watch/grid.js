/** This module decides who is in the grid of leaders, and the grid's shape. It uses no DOM. */

/** @import { Standing } from "../types.js" */

/** @typedef {Pick<Standing, "player" | "state" | "score" | "time_ms">} Entrant */

/** The protocol lets a connection follow this many players. */
export const MAX_BOARDS = 16;
/** A player must be this many cards ahead of another to take their place. */
const LEAD_TO_ENTER = 3;
const WIN_SHOWN_MS = 10_000;
/** A board with its caption has about this width for each unit of height. */
const TILE_SHAPE = 1.05;

/**
 * Returns the players to show, in the grid's order. Whoever stays keeps their position, and a
 * newcomer takes that of the player they replace, so an eye can rest on one board.
 * @param {string[]} shown These players are in the grid now.
 * @param {Entrant[]} entrants
 * @param {number} size
 * @param {number} elapsedMs
 */
export function nextLineup(shown, entrants, size, elapsedMs) {
  /** A board on which nothing more will happen gives way to any that is in play. */
  const interest = (/** @type {Entrant} */ { player, state, score, time_ms }) => {
    const justWon = state === "won" && elapsedMs - (time_ms ?? 0) < WIN_SHOWN_MS;
    const advantage = shown.includes(player) ? LEAD_TO_ENTER - 0.5 : 0;
    return (state === "playing" || justWon ? 1000 : 0) + score + advantage;
  };
  const chosen = [...entrants]
    .sort((a, b) => interest(b) - interest(a))
    .slice(0, size)
    .map(({ player }) => player);
  const newcomers = chosen.filter((player) => !shown.includes(player));
  const kept = shown.flatMap((player) =>
    chosen.includes(player) ? player : newcomers.splice(0, 1),
  );
  return [...kept, ...newcomers];
}

/**
 * Returns the number of columns that makes the boards largest in a box.
 * @param {number} count @param {{width: number, height: number}} box
 */
export function bestColumns(count, { width, height }) {
  /** @param {number} columns */
  const size = (columns) =>
    Math.min(width / columns, (height / Math.ceil(count / columns)) * TILE_SHAPE);
  let best = 1;
  for (let columns = 2; columns <= count; columns++) if (size(columns) > size(best)) best = columns;
  return best;
}
