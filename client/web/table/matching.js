/**
 * This module works out from two boards which card went where, so that any change can be animated.
 */

import { isFoundation } from "../rules/board.js";
import { UNSEEN } from "../rules/cards.js";

/** @import { Board } from "../types.js" */
/** @import { Sprite } from "./sprite.js" */

/** @typedef {{sprite: Sprite, pile: string, index: number, wasOnTop: boolean}} Arrival */

const STAGGER_MS = 70;
const LONGEST_CASCADE_MS = 1300;

/**
 * Moves sprites between `piles` until they stand for `board`, and returns those that moved.
 * @param {Record<string, Sprite[]>} piles They hold as many sprites as `board` has cards.
 * @param {Board} board
 * @returns {Arrival[]} Each pile's arrivals are listed from the bottom up.
 */
export function rearrange(piles, board) {
  const loose = Object.entries(piles).flatMap(([pile, sprites]) => {
    const kept = sprites.findIndex((sprite, index) => !couldBe(sprite.card, board[pile]?.[index]));
    const left = kept < 0 ? [] : sprites.splice(kept).reverse();
    return left.map((sprite, depth) => ({ sprite, wasOnTop: depth === 0 }));
  });
  const places = Object.entries(board).flatMap(([pile, cards]) =>
    cards.map((card, index) => ({ card, pile, index })).slice(piles[pile].length),
  );

  /** @type {Arrival[]} */
  const arrivals = [];
  for (const fits of [same, couldBe, () => true]) {
    for (const [order, { card, pile, index }] of places.entries()) {
      const found = arrivals[order] ? -1 : loose.findIndex(({ sprite }) => fits(sprite.card, card));
      if (found < 0) continue;
      arrivals[order] = { ...loose.splice(found, 1)[0], pile, index };
      piles[pile][index] = arrivals[order].sprite;
    }
  }
  return arrivals;
}

/**
 * Returns each card's delay. Those going home follow one another, and the rest go at once.
 * @param {Arrival[]} arrivals
 * @returns {Map<Sprite, number>}
 */
export function departures(arrivals) {
  const home = arrivals.filter(({ pile }) => isFoundation(pile));
  /** @param {Arrival} arrival */
  const leads = (arrival) =>
    arrival.wasOnTop && home.find(({ pile }) => pile === arrival.pile) === arrival;
  const order = home.toSorted((a, b) => Number(leads(b)) - Number(leads(a)) || a.index - b.index);
  const first = home.length < arrivals.length ? 2 : 0;
  const stagger = Math.min(STAGGER_MS, LONGEST_CASCADE_MS / home.length);
  return new Map(order.map(({ sprite }, turn) => [sprite, (first + turn) * stagger]));
}

/** @param {string} shown @param {string} card */
const same = (shown, card) => shown === card;

/** @param {string} shown @param {string | undefined} card */
const couldBe = (shown, card) =>
  card !== undefined && (shown === card || shown === UNSEEN || card === UNSEEN);
