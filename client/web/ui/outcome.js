import { raceTime } from "./format.js";

/** @import { Deal, Game, Standing } from "../types.js" */

/** Names a deal. A seed is cut short to what tells deals apart. @param {Deal} deal */
export const dealName = ({ number, seed }) => `Deal\u00a0${number ?? seed?.slice(0, 8)}`;

/**
 * Returns a player's outcome for a table, where a time means a win.
 * @param {Standing} standing @param {Game} game
 */
export function briefOutcome({ state, score, moves, time_ms }, game) {
  if (state === "won") return raceTime(time_ms ?? 0);
  return moves === 0 ? "No move" : `${score}/${game.cards} cards`;
}

/**
 * Returns how a player's game went, in a few words.
 * @param {Pick<Standing, "state" | "score" | "moves" | "time_ms">} standing @param {Game} game
 */
export function outcome({ state, score, moves, time_ms }, game) {
  if (state === "won") return `Solved in ${raceTime(time_ms ?? 0)}`;
  if (state === "playing") return "Playing";
  if (moves === 0) return "No move made";
  return `${score} of ${game.cards} cards`;
}
