/** @import { RaceView } from "../types.js" */

/** The clock carries the server's times forward between messages, by `performance.now()`. */
export class ServerClock {
  #elapsedMs = 0;
  #heardAt = 0;
  /** @type {number | null} */
  #startsAt = null;

  /** @param {number} elapsedMs */
  setElapsed(elapsedMs) {
    this.#elapsedMs = elapsedMs;
    this.#heardAt = performance.now();
  }

  /** @param {number | null} countdownMs */
  setCountdown(countdownMs) {
    this.#startsAt = countdownMs === null ? null : performance.now() + countdownMs;
  }

  /**
   * Returns the race's time, which runs for as long as anyone is playing.
   * @param {RaceView | null} race
   */
  elapsedMs(race) {
    if (race?.status !== "running") return this.#elapsedMs;
    return Math.min(this.#elapsedMs + performance.now() - this.#heardAt, race.ends_ms);
  }

  /** Returns the time left until the start, or null outside the countdown. */
  countdownMs() {
    return this.#startsAt === null ? null : Math.max(0, this.#startsAt - performance.now());
  }
}
