/** @import { PlayerProgress, Standing } from "../types.js" */

/**
 * Returns the race with these players' scores and moves. A score is a player's best, so it never falls.
 * @template {{standings: Standing[]}} Race
 * @param {Race} race @param {PlayerProgress[]} players
 * @returns {Race}
 */
export function withProgress(race, players) {
  const byPlayer = new Map(players.map((progress) => [progress.player, progress]));
  const standings = race.standings.map((standing) => {
    const { score, moves } = byPlayer.get(standing.player) ?? standing;
    return { ...standing, score: Math.max(score, standing.score), moves };
  });
  return { ...race, standings };
}
