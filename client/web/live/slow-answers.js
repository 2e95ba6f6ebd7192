/** An answer that takes longer than this is worth a word to the player. */
const SLOW_ANSWER_MS = 2000;

/** Tells when an answer that the player is waiting for has become slow. */
export class AnswerTimer {
  isSlow = false;
  #timer = 0;
  #onSlow;

  /** @param {() => void} onSlow */
  constructor(onSlow) {
    this.#onSlow = onSlow;
  }

  /** Does nothing if it has been started already. */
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
