/**
 * This module works out where every pile and card lies in a box of any size. It is pure geometry,
 * in CSS pixels.
 */

import { FOUNDATIONS, isCell, isTableau } from "../rules/board.js";
import { isFaceUp } from "../rules/cards.js";
import { INDEX_HEIGHT } from "./art/face.js";

/** @import { Game } from "../types.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Rect */

/**
 * @typedef {object} Layout
 * @property {Size} box
 * @property {Size} card
 * @property {"small" | "large"} face
 * @property {number} label This is the height of the band above each pile, which holds its name.
 * @property {Record<string, Point>} slots This holds the top left corner of each pile, in reading
 *   order.
 * @property {number} floor Piles squeeze to stay above this.
 * @property {number} wasteFan This is the distance from one fanned card of the waste to the next.
 */

/**
 * A row lists the piles that lie side by side. An empty name keeps a column free.
 * @typedef {object} Row
 * @property {string[]} near These piles start from the stock's or the cells' side.
 * @property {string[]} [far] These piles end on the other side.
 */

// Lengths without a unit are in card widths.
const HEIGHT = 1.4;
const MIN_GAP = 0.07;
const MAX_GAP = 0.22;
/** A long pile has room for this strip of each covered card. Small cards give up more of it. */
const STRIP = { small: 0.22, large: 0.27 };
const LARGEST_PX = 190;
const LARGE_FACE_FROM_PX = 70;
const FINGER_PX = 30;

/**
 * Returns the layout that places the piles as the published rules do, with the largest cards that
 * fit.
 * @param {Game} game
 * @param {Size} box
 * @param {boolean} mirrored
 * @returns {Layout}
 */
export function layOut(game, box, mirrored) {
  return arrangements(game)
    .map((rows) => fit(game, rows, box, mirrored))
    .reduce((best, other) => (other.card.width > best.card.width ? other : best));
}

/**
 * Returns the corner of each card in a pile, and the scale at which a covered card's index still
 * shows.
 * @param {Game} game
 * @param {Layout} layout
 * @param {string} pile
 * @param {string[]} cards
 * @returns {{points: Point[], indexScale: number}}
 */
export function spread(game, layout, pile, cards) {
  const { x, y } = layout.slots[pile];
  if (isTableau(pile)) return spreadDown(layout, { x, y }, cards);
  const firstFanned = pile === "waste" ? Math.max(cards.length - game.draw, 0) : cards.length;
  const points = cards.map((_, index) => ({
    x: x + Math.max(index - firstFanned, 0) * layout.wasteFan,
    y,
  }));
  return { points, indexScale: 1 };
}

/** @param {Point} point @param {Rect} rect */
export function distance(point, { x, y, width, height }) {
  return Math.hypot(
    Math.max(x - point.x, 0, point.x - x - width),
    Math.max(y - point.y, 0, point.y - y - height),
  );
}

/** @param {Layout} layout @param {Point} slot @param {string[]} cards */
function spreadDown({ card, face, floor }, slot, cards) {
  const covered = cards.slice(0, -1);
  const ups = covered.filter(isFaceUp).length;
  const downs = covered.length - ups;
  const index = INDEX_HEIGHT[face] * card.width;
  const roomy = Math.max(index * 1.08, Math.min(FINGER_PX, card.width * 0.75));
  const downShare = 0.42;
  const room = floor - slot.y - card.height;
  const step = Math.max(Math.min(roomy, room / (ups + downs * downShare || 1)), 0);
  let y = slot.y;
  const points = cards.map((name) => {
    const point = { x: slot.x, y: Math.round(y) };
    y += isFaceUp(name) ? step : step * downShare;
    return point;
  });
  return { points, indexScale: Math.max(Math.min(step / index, 1), 0.4) };
}

/**
 * Returns the arrangements of rows that follow the published rules. The tableau ends the last row.
 * @param {Game} game
 * @returns {Row[][]}
 */
function arrangements(game) {
  // A fanned waste spreads rightwards over the column after its own.
  const waste = game.draw > 1 ? ["waste", ""] : ["waste"];
  const near = game.draw ? ["stock", ...waste] : game.piles.filter(isCell);
  const tableau = game.piles.filter(isTableau);
  const crowded = near.length + FOUNDATIONS.length > tableau.length;
  const top = crowded ? [{ near: [], far: FOUNDATIONS }, { near }] : [{ near, far: FOUNDATIONS }];
  if (!game.reserve) return [[...top, { near: [], far: tableau }]];
  const beside = [...top, { near: ["reserve"], far: tableau }];
  if (game.reserve_place === "left_of_tableau") return [beside];
  // A row of its own saves a column, which is worth more on an upright phone.
  return [beside, [...top, { near: ["reserve"] }, { near: [], far: tableau }]];
}

/**
 * @param {Game} game
 * @param {Row[]} rows
 * @param {Size} box
 * @param {boolean} mirrored
 * @returns {Layout}
 */
function fit(game, rows, box, mirrored) {
  const span = Math.min(box.width, box.height);
  const margin = clamp(span * 0.025 - 5, 3, 18);
  const label = Math.round(clamp(span * 0.022 + 5, 11, 22));
  const columns = Math.max(...rows.map(({ near, far = [] }) => near.length + far.length));
  const across = box.width - 2 * margin;
  const down = box.height - margin - rows.length * label - (rows.length - 1) * margin - margin / 2;
  const longPile = Math.max(...game.tableau, 6) + 6;
  /** @param {number} strip */
  const widest = (strip) =>
    Math.min(
      across / (columns + (columns - 1) * MIN_GAP),
      down / (rows.length * HEIGHT + longPile * strip),
    );
  const small = Math.min(widest(STRIP.small), LARGE_FACE_FROM_PX - 1);
  const width = Math.floor(clamp(Math.max(widest(STRIP.large), small), 1, LARGEST_PX));
  const height = Math.round(width * HEIGHT);

  const pitch = Math.min((across - width) / (columns - 1), width * (1 + MAX_GAP));
  // The piles above the tableau close up towards their own end, which sets the foundations apart.
  const closePitch = pitch - (pitch - width) * 0.45;
  const left = (box.width - width - pitch * (columns - 1)) / 2;
  const slots = rows.flatMap(({ near, far = [] }, row) => {
    const y = Math.round(margin / 2 + label + row * (height + margin + label));
    const step = row === rows.length - 1 ? pitch : closePitch;
    const [first, second] = mirrored ? [far, reflected(near)] : [near, far];
    const secondLeft = left + pitch * (columns - 1) - step * (second.length - 1);
    return [
      ...first.map((pile, n) => [pile, { x: Math.round(left + n * step), y }]),
      ...second.map((pile, n) => [pile, { x: Math.round(secondLeft + n * step), y }]),
    ];
  });
  return {
    box,
    card: { width, height },
    face: width < LARGE_FACE_FROM_PX ? "small" : "large",
    label,
    slots: Object.fromEntries(slots.filter(([pile]) => pile)),
    floor: box.height - margin,
    wasteFan: Math.floor(closePitch / 2),
  };
}

/**
 * Mirrors a row. The stock keeps to the edge, and numbered piles still count from the left, as
 * their keys do.
 * @param {string[]} piles
 */
const reflected = (piles) => (piles[0] === "stock" ? [...piles.slice(1), "stock"] : piles);

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
