/** @import { Recording } from "./recording.js" */

/**
 * The playhead is a position in several recordings at once. It counts moves as well as time, so
 * that moves made in the same millisecond can still be stepped through. It dispatches "change".
 */
export class Playhead extends EventTarget {
  ms = 0;
  speed = 4;
  /**
   * This list holds every move of every recording, in order of time.
   * @type {{ms: number, of: Recording}[]}
   */
  #moves = [];
  #made = 0;
  /** @type {number | null} */
  #frame = null;

  get playing() {
    return this.#frame !== null;
  }

  get endMs() {
    return this.#moves.at(-1)?.ms ?? 0;
  }

  /** @param {Recording[]} recordings */
  follow(recordings) {
    const moves = recordings.flatMap((of) => of.times.map((ms) => ({ ms, of })));
    this.#moves = moves.sort((a, b) => a.ms - b.ms);
    this.seek(this.ms);
  }

  /** @param {Recording} recording */
  movesMade(recording) {
    return this.#moves.slice(0, this.#made).filter(({ of }) => of === recording).length;
  }

  /** @param {number} ms */
  seek(ms) {
    const made = ms > 0 ? this.#moves.findLastIndex((move) => move.ms <= ms) + 1 : 0;
    this.#moveTo(made, Math.min(ms, this.endMs));
  }

  /** @param {Recording} recording @param {number} move Moves are counted from 1. */
  seekMove(recording, move) {
    const target = this.#moves.filter(({ of }) => of === recording)[move - 1];
    if (target) this.#moveTo(this.#moves.indexOf(target) + 1, target.ms);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.pause();
    const made = Math.max(0, Math.min(this.#moves.length, this.#made + direction));
    this.#moveTo(made, this.#moves[made - 1]?.ms ?? 0);
  }

  play() {
    if (this.#made === this.#moves.length) this.seek(0);
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      const ms = this.ms + (now - last) * this.speed;
      last = now;
      this.#frame = ms < this.endMs ? requestAnimationFrame(advance) : null;
      this.seek(ms);
    };
    advance();
  }

  pause() {
    if (this.#frame !== null) cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} made @param {number} ms */
  #moveTo(made, ms) {
    this.#made = made;
    this.ms = ms;
    this.dispatchEvent(new Event("change"));
  }
}
