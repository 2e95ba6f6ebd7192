import { raceTime } from "./format.js";

/** @import { Game, Standing } from "../app/types.js" */

/** How a player's game went, in a few words. @param {Standing} standing @param {Game} game */
export function outcome({ state, score, moves, time_ms }, game) {
  if (state === "won") return `Solved in ${raceTime(time_ms ?? 0)}`;
  if (state === "playing") return "Playing";
  if (moves === 0) return "No move made";
  return `${score} of ${game.cards} cards`;
}
