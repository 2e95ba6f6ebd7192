/** This module chooses the sound for each turn of a race. The table plays the cards' own. */

import { play } from "./play.js";

/** @import { RaceView } from "../types.js" */

/** Two players who are level trade the lead with every card. */
const LEAD_PAUSE_MS = 5000;

/** @param {import("../race/room.js").Room} room @param {AbortSignal} signal */
export function playRaceSounds(room, signal) {
  const soundFor = soundChooser(room.race);
  room.follow(signal, () => {
    const sound = soundFor(room.race, room.session.standing?.player, performance.now());
    if (sound) play(sound === "go" && document.hidden && room.session.seated ? "callBack" : sound);
  });
}

/**
 * Returns a function that takes each new state of the race, and names the sound for it, if any.
 * @param {RaceView} first
 */
export function soundChooser(first) {
  let previous = first;
  let leader = soleLeader(first);
  let leadHeardAt = -Infinity;
  /** @param {RaceView} race @param {string | undefined} you A spectator has no id here. @param {number} now */
  return (race, you, now) => {
    const [before, formerLeader] = [previous, leader];
    previous = race;
    leader = soleLeader(race) ?? leader;
    if (before.status !== "running") return race.status === "running" ? "go" : null;

    const [was, is] = [before, race].map((each) => stateOf(each, you));
    if (was === "playing" && is !== "playing") return is === "won" ? "win" : "finish";
    if (race.status === "finished" || (hasWin(race) && !hasWin(before))) return "finish";

    const changed = formerLeader && leader !== formerLeader && !hasWin(race);
    const matters = is !== "playing" || you === leader || you === formerLeader;
    if (!changed || !matters || now < leadHeardAt + LEAD_PAUSE_MS) return null;
    leadHeardAt = now;
    return you === formerLeader ? "overtaken" : "lead";
  };
}

/** @param {RaceView} race */
function soleLeader({ standings }) {
  const best = Math.max(...standings.map(({ score }) => score));
  const leaders = standings.filter(({ score }) => score === best);
  return best > 0 && leaders.length === 1 ? leaders[0].player : undefined;
}

/** @param {RaceView} race @param {string | undefined} player */
const stateOf = (race, player) => race.standings.find((each) => each.player === player)?.state;

/** @param {RaceView} race */
const hasWin = (race) => race.standings.some(({ state }) => state === "won");
