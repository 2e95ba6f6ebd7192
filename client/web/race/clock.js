import { h, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";

/** @import { Standing } from "../types.js" */
/** @import { Room } from "./room.js" */

/** @typedef {{elapsedMs(): number, standing?: Standing | null}} Timed */

const TICK_MS = 100;
/** The clock counts down for this long, or for the whole of a longer last call. */
const COUNT_DOWN_S = 60;

/** @param {AbortSignal} signal @param {() => void} tick */
export function keepTicking(signal, tick) {
  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
}

/**
 * Shows the race's time, and counts down when little is left.
 * @param {Pick<Room, "race"> & Partial<Pick<Room, "mine">> & {session: Timed}} room
 * @param {AbortSignal} signal
 */
export function raceClock(room, signal) {
  const element = h("span", { class: "clock", role: "timer", "aria-label": "Race time" });
  keepTicking(signal, () => {
    const stoppedAt = room.session.standing?.state === "won" ? room.mine?.time_ms : null;
    const elapsed = stoppedAt ?? room.session.elapsedMs();
    const left = room.race.ends_ms - elapsed;
    const hurry = !stoppedAt && left <= Math.max(COUNT_DOWN_S, room.race.last_call ?? 0) * 1000;
    element.classList.toggle("hurry", hurry);
    setText(element, hurry ? `${Math.ceil(left / 1000)} s left` : clock(elapsed));
  });
  return element;
}
