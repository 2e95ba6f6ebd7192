/**
 * This module draws ranks and suits as SVG paths, so that cards look the same whatever fonts a
 * device has.
 */

/** The ranks are strokes, 20 high and about 14 wide. @type {Record<string, string>} */
const RANKS = {
  A: "M0 20 7 0l7 20M2.6 13.8h8.8",
  2: "M1 5C1.5-1.6 13-1.8 13 5.6 13 11 1 14 1 20h12.5",
  3: "M1.5 0h11L6 8c9.5-1 9.5 12 .5 12-2.8 0-4.8-1.2-5.8-3.2",
  4: "M10.5 20V0L0 14.5h14.5",
  5: "M12.5 0H2.8l-1 9C6 5.8 13.2 7.5 13.2 13.5c0 7.5-10 8.3-12.4 3.6",
  6: "M11 .3C4.5-1.2.8 4.5.8 13.8a6.2 6.2 0 1 0 12.4 0 6.2 6 0 1 0-12.4 0",
  7: "M.5 0h13L5 20",
  8: "M7 9a5.2 4.5 0 1 1 0-9 5.2 4.5 0 1 1 0 9 6.2 5.5 0 1 0 0 11A6.2 5.5 0 1 0 7 9",
  9: "M3 19.7c6.5 1.5 10.2-4.2 10.2-13.5A6.2 6.2 0 1 0 .8 6.2a6.2 6 0 1 0 12.4 0",
  T: "M-.5 2.5 3 0v20M14.5 0c-7.3 0-7.3 20 0 20s7.3-20 0-20",
  J: "M6 0h5.5v14c0 8-11 8-11 .8",
  Q: "M7.5 0c-10 0-10 20 0 20s10-20 0-20M8.5 13.5l7 7.5",
  K: "M1.5 0v20M13 0 1.5 12.5m4.3-4.3L13.5 20",
};

/** The suits are shapes about 20 across, around the origin. @type {Record<string, string>} */
const SUITS = {
  C: "M-2.9-1.9a4.7 4.7 0 1 1 5.8 0A4.7 4.7 0 1 1 1.1 4.2Q1.4 8.2 3.8 10h-7.6Q-1.4 8.2-1.1 4.2A4.7 4.7 0 1 1-2.9-1.9z",
  D: "M0-10.5Q3.8-4.8 8.6 0 3.8 4.8 0 10.5-3.8 4.8-8.6 0-3.8-4.8 0-10.5z",
  H: "M0 9.8C-3 5.5-10 1.5-10-4A5.2 5.2 0 0 1 0-5.8 5.2 5.2 0 0 1 10-4C10 1.5 3 5.5 0 9.8z",
  S: "M0-10.5C3-6.5 9.5-3 9.5 2a4.6 4.6 0 0 1-8.4 2.6Q1.4 8.2 3.8 10h-7.6Q-1.4 8.2-1.1 4.6A4.6 4.6 0 0 1-9.5 2C-9.5-3-3-6.5 0-10.5z",
};

/** The red suits are lit on one side, which tells them from the black without colour. */
const FACETS = /** @type {Record<string, string>} */ ({
  D: "M0-7.4V7.4Q-2.8 3.4-6.1 0-2.8-3.4 0-7.4z",
  H: "M0 6.9C-3.2 3.3-8.3.3-8.3-4A3.5 3.5 0 0 1-1.6-5.2L0-2.2z",
});

/** @param {string} rank @param {number} x @param {number} y @param {number} height */
export const rankGlyph = (rank, x, y, height) =>
  `<path class="rank" transform="translate(${x} ${y}) scale(${height / 20})" d="${RANKS[rank]}"/>`;

/**
 * @param {string} suit
 * @param {number} x
 * @param {number} y The glyph is centred on `x` and `y`.
 * @param {number} size
 * @param {string} [paint] This class fills the glyph in place of the suit's ink.
 */
export function suitGlyph(suit, x, y, size, paint) {
  const facet = !paint && suit in FACETS ? `<path class="facet" d="${FACETS[suit]}"/>` : "";
  const shape = `<path class="${paint ?? "ink"}" d="${SUITS[suit]}"/>`;
  return `<g transform="translate(${x} ${y}) scale(${size / 20})">${shape}${facet}</g>`;
}
