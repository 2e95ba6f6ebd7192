/** The player is told when an answer takes longer than this. */
const SLOW_ANSWER_MS = 2000;

/** This timer reports when an answer that the player is waiting for has become slow. */
export class AnswerTimer {
  isSlow = false;
  #timer = 0;
  #onSlow;

  /** @param {() => void} onSlow */
  constructor(onSlow) {
    this.#onSlow = onSlow;
  }

  /** Starts the timer, unless it has been started already. */
  start() {
    this.#timer ||= window.setTimeout(() => {
      this.isSlow = true;
      this.#onSlow();
    }, SLOW_ANSWER_MS);
  }

  reset() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.isSlow = false;
  }
}
