/** This module works out whose boards a person may follow. The server has the last word. */

/** @import { RaceView, Standing } from "../types.js" */

/** @typedef {Pick<RaceView, "status" | "boards" | "host" | "open_boards" | "standings">} Access */

/** @param {Access} race @param {string | null} you @returns {Standing[]} */
export function followable({ status, boards, host, open_boards, standings }, you) {
  const mine = standings.find(({ player }) => player === you);
  if (status === "lobby" || status === "countdown" || mine?.state === "playing") return [];
  if (boards === "host" && host === you && !mine) return standings;
  return standings.filter(({ player }) => open_boards.includes(player));
}

/**
 * Says why some of a running race's boards do not show, and when they will. It is empty if all do.
 * @param {Access & Pick<RaceView, "kind">} race @param {string | null} you
 */
export function whyHidden(race, you) {
  const { kind, boards, standings } = race;
  const open = followable(race, you).length;
  if (open === standings.length) return "";
  if (kind === "daily" || kind === "event")
    return "Others may still play this deal, so its board is never shown live.";
  if (standings.some(({ player, state }) => player === you && state === "playing"))
    return "You are playing in this race, so you see no boards until your game is over.";
  if (open)
    return "One player is left, so their board can help nobody. The others show at the end.";
  const who = boards === "host" ? "Only the host sees the boards" : "The boards are hidden";
  return `${who}, so that nobody can copy. The last player’s shows when the others have finished.`;
}
