/**
 * This module draws the Jack, Queen and King as portraits 88 wide and 96 high, with x = 0 down
 * their middle.
 */

import { suitGlyph } from "./glyphs.js";

/** @param {string} paint @param {string} outline */
const shape = (paint, outline) => `<path class="${paint}" d="${outline}"/>`;

/** @param {string} paint @param {number} x @param {number} y @param {number} radius */
const dot = (paint, x, y, radius) => `<circle class="${paint}" cx="${x}" cy="${y}" r="${radius}"/>`;

/** @param {string} half */
const mirrored = (half) => `${half}<g transform="scale(-1 1)">${half}</g>`;

const FACE =
  shape("shade", "M-6 54H6v13l-6 6-6-6z") +
  shape("skin", "M-13.5 28h27v16c0 9-6.5 16-13.5 16s-13.5-7-13.5-16z") +
  mirrored(dot("blush", 8.3, 48, 2.9) + dot("dark", 5.8, 41.6, 1.5)) +
  shape("fine", "M-9 37.8q3-2 6-.4M9 37.8q-3-2-6-.4M.6 42.5l1.5 5.3H-.8");

/** @param {string} suit */
const king = (suit) =>
  shape("hair", "M-16 28h32c2 10 7 16 6 25-.6 6-6 8-10 8h-24c-4 0-9.4-2-10-8-1-9 4-15 6-25z") +
  shape("ink", "M-41 96c0-20 11-29 29-33h24c18 4 29 13 29 33z") +
  shape("cloth", "M-12 63h24l2 33h-28z") +
  mirrored(
    shape("fur", "M11 61c8 1 15 4 20 8-7 7-10 16-10 27H11z") +
      shape("dark", "M20 67l1.4 4h-2.8zM16 77l1.4 4h-2.8zM16 88l1.4 4h-2.8z"),
  ) +
  FACE +
  shape("hair", "M-14 44c2 6 5 7 8 7H6c3 0 6-1 8-7 2 15-5 25-14 31-9-6-16-16-14-31z") +
  shape("skin", "M-4 54h8c0 5-8 5-8 0z") +
  mirrored(shape("hair edged", "M0 50c4-2.5 7 2 11.5 1C10 56.5 3 56 0 53z")) +
  shape("gold", "M-16 31-21 10l11 9L0 5l10 14 11-9-5 21z") +
  shape("brass", "M-17 26.5h34l-1 6h-32z") +
  mirrored(dot("gold", 21, 9, 2.6) + dot("fur", 9, 29.5, 1.4)) +
  dot("gold", 0, 5, 2.8) +
  shape("ink", "M0 15l3.2 4.8L0 24.5l-3.2-4.7z") +
  shape("steel", "M34 14l3.4 7v51h-6.8V21z") +
  shape("gold", "M26 71h16v4h-6v14h-4V75h-6z") +
  dot("skin", 34, 82, 4.4) +
  suitGlyph(suit, 0, 86, 14, "gold");

/** @param {string} suit */
const queen = (suit) =>
  shape(
    "hair",
    "M0 20c14 0 19 10 19 21 0 10 8 16 7 26-1 7-8 10-13 10h-26c-5 0-12-3-13-10-1-10 7-16 7-26 0-11 5-21 19-21z",
  ) +
  shape("ink", "M-38 96c0-17 9-25 22-28h32c13 3 22 11 22 28z") +
  shape("cloth", "M-17 74h34l-6 22h-22z") +
  shape("gold", "M-21 69.5-16 67h32l5 2.5C17 78 9 82 0 82s-17-4-21-12.5z") +
  shape("skin", "M-6 62c0 3-4 4-10 5 3 7 9 11 16 11s13-4 16-11c-6-1-10-2-10-5z") +
  FACE +
  shape("lips", "M-3.8 52.4Q-1.6 50.4 0 51.6q1.6-1.2 3.8.8Q0 57-3.8 52.4z") +
  mirrored(
    shape("hair", "M0 25v3c3 5 9 6 13 13l3-2V26z") +
      dot("gold", 14.5, 50, 2.1) +
      dot("fur", 7.4, 68, 1.6) +
      dot("fur", 4.2, 70.8, 1.6),
  ) +
  dot("ink", 0, 72.4, 2.2) +
  shape("gold", "M-14 27-19 13l7 5 3-9 4.5 7L0 6l4.5 10L9 9l3 9 7-5-5 14q-14-5-28 0z") +
  mirrored(dot("ink", 19, 12, 2) + dot("ink", 9, 8.5, 2)) +
  dot("ink", 0, 5, 2.4) +
  shape("leaf", "M33 50h1.8v40H33zM34 68q0-8 8-9 0 8-8 9z") +
  [0, 72, 144, 216, 288]
    .map(
      (turn) => `<g transform="translate(34 46) rotate(${turn})">${dot("ink", 0, -4.6, 3.6)}</g>`,
    )
    .join("") +
  dot("gold", 34, 46, 2.9) +
  dot("skin", 33, 84, 4) +
  suitGlyph(suit, 0, 89, 10.5, "gold");

/** @param {string} suit */
const jack = (suit) =>
  shape("hair", "M-16 28h32c1 8 2 14 5 20 1 6-4 9-9 8h-24c-5 1-10-2-9-8 3-6 4-12 5-20z") +
  shape("ink", "M-39 96c0-19 11-27 28-31H0v31z") +
  shape("cloth", "M39 96c0-19-11-27-28-31H0v31z") +
  shape("gold", "M-1.6 70h3.2v26h-3.2z") +
  FACE +
  mirrored(shape("fur", "M0 71l7-9 11 5-8 11z")) +
  shape("fine", "M-3.8 52.4q3.8 3 7.6 0") +
  shape("hair", "M-15 28h30v10l-6-5c-7 2-14 2-19 0l-5 6z") +
  shape("gold", "M-7 22C-12 10-22 4-35 6c3 3 3 5 8 7l-3 1c4 4 6 5 11 6l-2 2c5 2 9 3 14 0z") +
  shape("ink", "M-17 28c-5-9 3-16 17-16 13 0 25 4 24 11-.5 3-4 5-7 6z") +
  shape("cloth", "M-17 25q17-4 34 1l-.5 6q-16.5-4.5-33-1z") +
  dot("gold", -9, 26.5, 3) +
  shape("brass", "M33 30h2.4v66H33z") +
  shape("steel", "M34.2 10c5 8 6 14 0 23-6-9-5-15 0-23z") +
  shape("ink", "M30 33h8.4v3.4H30z") +
  dot("skin", 34, 82, 4.3) +
  suitGlyph(suit, -18, 86, 13, "gold");

/** @type {Record<string, (suit: string) => string>} */
export const COURTS = { J: jack, Q: queen, K: king };
