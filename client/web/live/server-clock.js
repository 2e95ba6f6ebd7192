/** @import { RaceView } from "../types.js" */

/** The clock carries the server's times forward between messages, by `performance.now()`. */
export class ServerClock {
  #elapsedMs = 0;
  #heardAt = 0;
  /** @type {number | null} */
  #startsAt = null;
  /** @type {number | null} */
  #deadlineAt = null;

  /** @param {number} elapsedMs */
  setElapsed(elapsedMs) {
    this.#elapsedMs = elapsedMs;
    this.#heardAt = performance.now();
  }

  /** @param {number | null} countdownMs */
  setCountdown(countdownMs) {
    this.#startsAt = timeIn(countdownMs);
  }

  /** @param {number | null} deadlineMs */
  setDeadline(deadlineMs) {
    this.#deadlineAt = timeIn(deadlineMs);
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
    return timeUntil(this.#startsAt);
  }

  /** Returns the time left to get ready, or null if the lobby has no deadline. */
  deadlineMs() {
    return timeUntil(this.#deadlineAt);
  }
}

/** @param {number | null} ms */
const timeIn = (ms) => (ms === null ? null : performance.now() + ms);

/** @param {number | null} time */
const timeUntil = (time) => (time === null ? null : Math.max(0, time - performance.now()));
