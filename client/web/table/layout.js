/** Where every pile and card lies in a box of any size. Pure geometry, in CSS pixels. */

import { FOUNDATIONS, isCell, isTableau } from "../rules/board.js";
import { isFaceUp } from "../rules/cards.js";
import { INDEX_HEIGHT } from "./art/face.js";

/** @import { Game } from "../rules/types.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Rect */

/**
 * @typedef {object} Layout
 * @property {Size} box
 * @property {Size} card
 * @property {"small" | "large"} face
 * @property {Record<string, Point>} slots The top left corner of each pile.
 * @property {number} floor Piles squeeze to stay above this.
 * @property {Point} wasteFan From one fanned card of the waste to the next.
 */

// Lengths without a unit are in card widths.
const HEIGHT = 1.4;
const MIN_GAP = 0.07;
const MAX_GAP = 0.22;
const SIDE_GAP = 0.2;
const LARGEST_PX = 190;
const LARGE_FACE_FROM_PX = 70;
const FINGER_PX = 30;

/**
 * The other piles go above the tableau, or beside it where height is short.
 * @param {Game} game @param {Size} box @param {boolean} leftHanded
 * @returns {Layout}
 */
export function layOut(game, box, leftHanded) {
  const margin = Math.min(Math.max(Math.min(box.width, box.height) * 0.025 - 5, 3), 18);
  // The stock lies under the thumb. Cells keep their customary place for the right-handed.
  const homeFirst = game.draw ? !leftHanded : leftHanded;
  const above = pilesAbove(game, box, margin, homeFirst);
  const beside = pilesBeside(game, box, margin, homeFirst);
  const cramped = above.width < LARGE_FACE_FROM_PX && beside.width > above.width * 0.9;
  const { width, slots, wasteFan } = cramped ? beside : above;
  return {
    box,
    card: { width, height: Math.round(width * HEIGHT) },
    face: width < LARGE_FACE_FROM_PX ? "small" : "large",
    slots,
    floor: box.height - margin,
    wasteFan,
  };
}

/**
 * The corner of each card in a pile, and the scale at which a covered card's index still shows.
 * @param {Game} game @param {Layout} layout @param {string} pile @param {string[]} cards
 * @returns {{points: Point[], indexScale: number}}
 */
export function spread(game, layout, pile, cards) {
  const { x, y } = layout.slots[pile];
  if (isTableau(pile)) return spreadDown(layout, { x, y }, cards);
  const firstFanned = pile === "waste" ? Math.max(cards.length - game.draw, 0) : cards.length;
  const points = cards.map((_, index) => {
    const steps = Math.max(index - firstFanned, 0);
    return { x: x + steps * layout.wasteFan.x, y: y + steps * layout.wasteFan.y };
  });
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
  return { points, indexScale: Math.max(Math.min(step / index, 1), 0.5) };
}

/** @param {Game} game @param {Size} box @param {number} margin @param {boolean} homeFirst */
function pilesAbove(game, box, margin, homeFirst) {
  // A fanned waste spreads rightwards over the column after its own.
  const waste = game.draw > 1 ? ["waste", ""] : ["waste"];
  const reserve = game.reserve ? ["reserve"] : [];
  const dealt = homeFirst ? [...reserve, ...waste, "stock"] : ["stock", ...waste, ...reserve];
  const others = game.draw ? dealt : game.piles.filter(isCell);
  const tableau = game.piles.filter(isTableau);
  const columns = Math.max(tableau.length, others.length, FOUNDATIONS.length);
  // Where there are too many to share a row with the foundations, they get the next one.
  const othersRow = Number(others.length + FOUNDATIONS.length > columns);

  const longPile = (Math.max(...game.tableau, 6) + 6) * 0.27;
  const width = cardWidth(
    (box.width - 2 * margin) / (columns + (columns - 1) * MIN_GAP),
    (box.height - 2 * margin) / ((1 + othersRow) * (HEIGHT + MAX_GAP) + HEIGHT + longPile),
  );
  const pitch = Math.min((box.width - 2 * margin - width) / (columns - 1), width * (1 + MAX_GAP));
  const left = (box.width - width - pitch * (columns - 1)) / 2;
  const top = Math.max(margin, Math.min(box.height * 0.015, 10));
  const rowPitch = width * HEIGHT + Math.max(width * MAX_GAP, Math.min(box.height * 0.025, 16));
  /** @param {number} x @param {number} row */
  const at = (x, row) => ({ x: Math.round(left + x), y: Math.round(top + row * rowPitch) });

  // The piles above close up towards their own end, which sets the foundations apart.
  const closePitch = pitch - (pitch - width) * 0.45;
  /** @param {string[]} piles @param {boolean} atLeft @param {number} row */
  function closedUp(piles, atLeft, row) {
    const first = atLeft ? 0 : pitch * (columns - 1) - closePitch * (piles.length - 1);
    return piles.map((pile, n) => [pile, at(first + n * closePitch, row)]);
  }
  const indent = (columns - tableau.length) / 2;
  const slots = Object.fromEntries([
    ...closedUp(FOUNDATIONS, homeFirst, 0),
    ...closedUp(others, !homeFirst, othersRow),
    ...tableau.map((pile, column) => [pile, at((indent + column) * pitch, 1 + othersRow)]),
  ]);
  return { width, slots, wasteFan: { x: Math.floor(closePitch / 2), y: 0 } };
}

/** @param {Game} game @param {Size} box @param {number} margin @param {boolean} homeFirst */
function pilesBeside(game, box, margin, homeFirst) {
  const rows = FOUNDATIONS.length;
  const dealt = ["stock", "waste", "", "reserve"];
  const others = game.draw ? dealt : game.piles.filter(isCell);
  const otherColumns = Math.ceil(others.length / rows);
  const [before, after] = homeFirst ? [1, otherColumns] : [otherColumns, 1];
  const columns = before + game.tableau.length + after;
  const width = cardWidth(
    (box.width - 2 * margin) / (columns + (columns - 1) * MIN_GAP + 2 * SIDE_GAP),
    (box.height - 2 * margin) / (rows * HEIGHT + (rows - 1) * MIN_GAP),
  );
  const spare = box.width - 2 * margin - width;
  const pitch = Math.min((spare - 2 * SIDE_GAP * width) / (columns - 1), width * (1 + MAX_GAP));
  const aside = Math.min((spare - pitch * (columns - 1)) / 2, width * 0.6);
  const left = (box.width - width - pitch * (columns - 1)) / 2;
  const rowPitch = width * (HEIGHT + MIN_GAP);
  /** @param {number} column @param {number} row */
  function at(column, row) {
    const shift = (Number(column >= columns - after) - Number(column < before)) * aside;
    return { x: Math.round(left + column * pitch + shift), y: Math.round(margin + row * rowPitch) };
  }

  const firstOther = homeFirst ? columns - otherColumns : 0;
  const slots = Object.fromEntries([
    ...FOUNDATIONS.map((pile, row) => [pile, at(homeFirst ? 0 : columns - 1, row)]),
    ...others.map((pile, n) => [
      pile,
      at(firstOther + (n % otherColumns), Math.floor(n / otherColumns)),
    ]),
    ...game.piles.filter(isTableau).map((pile, column) => [pile, at(before + column, 0)]),
  ]);
  return { width, slots, wasteFan: { x: 0, y: Math.round(width * INDEX_HEIGHT.small * 1.1) } };
}

/** @param {number[]} limits */
const cardWidth = (...limits) => Math.max(Math.floor(Math.min(...limits, LARGEST_PX)), 1);
