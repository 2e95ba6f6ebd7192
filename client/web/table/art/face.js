/**
 * This module draws a card's face, 100 by 140. Rank and suit both lie along the top edge, which is
 * all that shows of a covered card. Small cards get a larger index and one big pip.
 */

import { COURTS } from "./courts.js";
import { rankGlyph, suitGlyph } from "./glyphs.js";

/** The index takes this much of a card's top, in card widths. */
export const INDEX_HEIGHT = { small: 0.46, large: 0.31 };

/** Each rank lists the rows of its side pips and of its middle pips, from 0 (top) to 1. */
const PIPS = /** @type {Record<string, [number[], number[]]>} */ ({
  2: [[], [0.1, 0.9]],
  3: [[], [0, 0.5, 1]],
  4: [[0.1, 0.9], []],
  5: [[0.05, 0.95], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 1 / 3, 2 / 3, 1], [0.5]],
  T: [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
});

/** @param {string} card @param {"small" | "large"} size @param {boolean} [indexOnly] */
export function faceMarkup([rank, suit], size, indexOnly = false) {
  const small = size === "small";
  const figure = rank in COURTS ? portrait : pips;
  const body = indexOnly ? "" : `<g class="body">${figure(rank, suit, small)}</g>`;
  const index = small
    ? `<g class="index">${rankGlyph(rank, 11, 10, 29)}</g><g class="index right">${suitGlyph(suit, 75, 24.5, 35)}</g>`
    : `<g class="index">${rankGlyph(rank, 10, 7.5, 20)}${suitGlyph(suit, rank === "T" ? 45 : 40, 17.5, 21)}</g>`;
  return `<svg class="${size}" viewBox="0 0 100 140">${body}${index}</svg>`;
}

/** @param {string} rank @param {string} suit @param {boolean} small */
function portrait(rank, suit, small) {
  const figure = COURTS[rank](suit);
  if (small) return `<g transform="translate(50 46) scale(.98)">${figure}</g>`;
  const panel = 'x="6" y="34" width="88" height="100" rx="4"';
  return `<rect class="panel" ${panel}/><g transform="translate(50 38)">${figure}</g><rect class="frame" ${panel}/>`;
}

/** @param {string} rank @param {string} suit @param {boolean} small */
function pips(rank, suit, small) {
  if (small) return suitGlyph(suit, 50, 94, 64);
  if (rank === "A") {
    const ring = 'cx="50" cy="82"';
    return `<circle class="panel" ${ring} r="37"/><circle class="frame" ${ring} r="37"/><circle class="beads" ${ring} r="33"/>${suitGlyph(suit, 50, 82, 42)}`;
  }
  const [sides, middle] = PIPS[rank];
  const size = [27, 0, 27, 24, 20][sides.length];
  /** @param {number} x @param {number} row */
  const pip = (x, row) => suitGlyph(suit, x, 48 + row * 72, size);
  return [
    ...sides.map((row) => pip(26, row) + pip(74, row)),
    ...middle.map((row) => pip(50, row)),
  ].join("");
}
