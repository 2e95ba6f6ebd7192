/** A player who is still reading the results must hear that a match's next race waits for them. */

import { RaceSession } from "../../live/session.js";
import { callBackAtDeadline, deadlineNotice } from "../lobby/deadline.js";
import { isUndecided } from "../match.js";
import { live } from "../parts.js";

/** @type {import("../room.js").Component} */
export function nextRaceDeadline(room, signal) {
  const nextCode = () =>
    (room.mine && isUndecided(room.race) && !room.race.tournament && room.race.rematch) || "";
  let watching = new AbortController();
  signal.addEventListener("abort", () => watching.abort());
  room.follow(signal, () => nextCode() || watching.abort());
  return live(room, signal, nextCode, () => {
    watching.abort();
    watching = new AbortController();
    const next = new RaceSession(nextCode(), room.game, { watch: true });
    watching.signal.addEventListener("abort", () => next.close());
    callBackAtDeadline(room.app, next, watching.signal);
    return deadlineNotice(next, watching.signal, () => "left to join the next race, or forfeit.");
  });
}
