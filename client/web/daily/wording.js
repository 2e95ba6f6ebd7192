/** This module puts a daily's figures into words. */

import { clock, counted } from "../ui/format.js";

/** @import { Distribution } from "../types.js" */
/** @typedef {Pick<Distribution, "players" | "won" | "median_ms">} DayFigures */

/** Returns the share who won. Only nobody is 0%, and only everybody 100%. @param {DayFigures} day */
export function shareWon({ players, won }) {
  if (won === 0) return "0%";
  return won === players
    ? "100%"
    : `${Math.min(99, Math.max(1, Math.round((100 * won) / players)))}%`;
}

/** @param {DayFigures} day */
export function howPeopleDid(day) {
  if (day.players === 0) return "Nobody has a result.";
  const players = counted(day.players, "player");
  if (day.median_ms === null) return `${players}, and no win.`;
  if (day.players === 1) return `${players}, who won in ${clock(day.median_ms)}.`;
  return `${shareWon(day)} of ${players} won. The median time is ${clock(day.median_ms)}.`;
}

/**
 * Returns how the viewer's result compares with the others, or null if they have no place.
 * @param {Pick<Distribution, "players" | "you">} day
 */
export function whereItLies({ players, you }) {
  if (!you) return null;
  const others = players - 1;
  if (others === 0) return "Yours is the only result";
  const whole = others === 1 ? "the only other player" : `all ${counted(others, "other player")}`;
  if (you.tied === others) return `Level with ${whole}`;
  const better = you.bin === null ? "Ahead of" : "Faster than";
  if (you.ahead_of === 100) return `${better} ${whole}`;
  if (you.ahead_of) return `${better} ${you.ahead_of}% of the other players`;
  return `${counted(you.place - 1, "player")} did better`;
}
