/** This module describes each sound as a few notes, so that there is no file to fetch. */

/**
 * @typedef {object} Note
 * @property {number} hz This is a tone's pitch, or the middle of the band that noise is cut to.
 * @property {number} at The note begins this many seconds into the sound.
 * @property {number} seconds It has died away after this long.
 * @property {number} volume Full scale is 1.
 * @property {boolean} [noise]
 */

const [C5, E5, G5, A5, C6] = [523, 659, 784, 880, 1047];

/** @param {number[]} pitches @param {number} step @param {number} volume @returns {Note[]} */
const melody = (pitches, step, volume) =>
  pitches.map((hz, index) => ({ hz, at: index * step, seconds: step * 3, volume }));

/** @param {number} hz @param {number} at @returns {Note} */
const flick = (hz, at = 0) => ({ hz, at, seconds: 0.06, volume: 0.2, noise: true });

export const SOUNDS = {
  card: [flick(1600)],
  home: [flick(2200), { hz: C6, at: 0, seconds: 0.12, volume: 0.025 }],
  deal: [0, 1, 2, 3, 4, 5].map((index) => flick(1500 + 120 * index, index * 0.05)),
  count: melody([C5], 0.06, 0.07),
  go: melody([C6], 0.12, 0.07),
  lead: melody([E5, A5], 0.07, 0.05),
  overtaken: melody([A5, E5], 0.07, 0.05),
  win: melody([C5, E5, G5, C6], 0.11, 0.07),
  finish: melody([G5, C5], 0.14, 0.06),
  callBack: melody([G5, C6, G5, C6], 0.16, 0.14),
};
