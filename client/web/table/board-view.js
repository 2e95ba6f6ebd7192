/**
 * This module draws a board on the felt, animated and fitted to its box. Positions come from the
 * layout and never from the screen, so a card that is still moving counts as already at its
 * destination.
 */

import { isTableau } from "../rules/board.js";
import { h } from "../ui/dom.js";
import { distance, layOut, spread } from "./layout.js";
import { departures, rearrange } from "./matching.js";
import { Slot, slotLabel } from "./slots.js";
import { prefersReducedMotion, Sprite } from "./sprite.js";

/** @styles "../styles/playing.css" */
/** @styles "../styles/replay.css" */
/** @styles "./cards.css" */
/** @styles "./controls.css" */
/** @styles "./table.css" */

/** @import { Group } from "../rules/destinations.js" */
/** @import { Board, Game } from "../types.js" */
/** @import { Layout, Point, Rect } from "./layout.js" */

/** Drawing a whole deal at once would hold a phone up for many frames. */
const DEALT_PER_FRAME = 4;
/** The clock is running, so a device that is slower still gets the rest at once after this. */
const LONGEST_DEAL_MS = 1200;

/**
 * Shows a read-only board. It fills `element`, which needs a size of its own.
 * @param {HTMLElement} element @param {Game} game
 * @returns {{show(board: Board): void, destroy(): void}}
 */
export function mountBoard(element, game) {
  const view = new BoardView(element, game);
  view.felt.setAttribute("role", "img");
  view.felt.setAttribute("aria-label", `A game of ${game.name}`);
  return view;
}

export class BoardView {
  /** @type {Board} */
  board;
  /** @type {Layout} */
  layout;
  /** @type {Record<string, Sprite[]>} */
  sprites;

  #game;
  #cards = h("div", { class: "cards", "aria-hidden": "true" });
  /** The foundations share one label, and their suits tell them apart. */
  #foundationsLabel = slotLabel("foundations");
  #layer = 0;
  /** Each pile's cards rest at these points. @type {Record<string, Point[]>} */
  #points = {};
  #hasSprites = false;
  /** These cards are not on the page yet. @type {{sprite: Sprite, flies: boolean}[]} */
  #undealt = [];
  /** @type {(Group & {offset: Point}) | null} */
  #carried = null;
  /** Searching the felt for a class would visit every shape. @type {Map<string, Set<HTMLDivElement>>} */
  #marked = new Map();
  #resizes = new ResizeObserver(() => this.#fit());
  #preferences = new MutationObserver(() => this.#fit());

  /** @param {HTMLElement} parent @param {Game} game */
  constructor(parent, game) {
    this.#game = game;
    this.felt = parent.appendChild(h("div", { class: "felt" }));
    this.slots = Object.fromEntries(
      game.piles.map((pile) => [pile, new Slot(this.felt, game, pile)]),
    );
    this.felt.append(this.#foundationsLabel, this.#cards);
    this.board = Object.fromEntries(game.piles.map((pile) => [pile, []]));
    this.sprites = Object.fromEntries(game.piles.map((pile) => [pile, []]));
    this.layout = this.#fit();
    this.#resizes.observe(this.felt);
    this.#preferences.observe(document.documentElement, { attributeFilter: ["data-layout"] });
  }

  /**
   * @param {Board} board
   * @param {{dealing?: boolean}} [options] With `dealing`, a first board flies in rather than just
   *   appearing.
   * @returns {number} The result is the milliseconds until the last card starts to move.
   */
  show(board, { dealing = false } = {}) {
    const before = this.board;
    this.board = board;
    if (!this.#hasSprites) {
      this.#createSprites();
      const deadline = performance.now() + LONGEST_DEAL_MS;
      // The frame that ends the countdown has enough to do without cards.
      if (dealing && !prefersReducedMotion()) requestAnimationFrame(() => this.#dealOn(deadline));
      else this.#deal(Infinity);
      return 0;
    }
    this.#deal(Infinity);
    const arrivals = rearrange(this.sprites, board);
    const delays = departures(arrivals);
    for (const { sprite } of arrivals) sprite.raise(++this.#layer, delays.get(sprite) ?? 0);
    for (const pile of this.#game.piles) {
      if (`${before[pile]}` !== `${board[pile]}`) this.#place(pile);
    }
    return Math.max(0, ...delays.values());
  }

  /**
   * Holds a group at an offset from its place, until called with null.
   * @param {(Group & {offset: Point}) | null} carried
   */
  carry(carried) {
    const before = this.#carried;
    this.#carried = carried;
    if (carried && !before) {
      this.#deal(Infinity);
      for (const sprite of this.#spritesOf(carried)) sprite.raise(++this.#layer, 0);
    }
    this.mark("carried", carried ? [carried] : []);
    const pile = (carried ?? before)?.pile;
    if (pile) this.#place(pile);
  }

  /**
   * Gives a class to these cards alone, or to a pile's slot if it has none.
   * @param {string} name @param {Group[]} groups
   */
  mark(name, groups) {
    const marked = new Set(
      groups.flatMap((group) => {
        const sprites = this.#spritesOf(group);
        return (sprites.length ? sprites : [this.slots[group.pile]]).map(({ element }) => element);
      }),
    );
    for (const element of this.#marked.get(name) ?? []) {
      if (!marked.has(element)) element.classList.remove(name);
    }
    this.#marked.set(name, marked);
    for (const element of marked) element.classList.add(name);
  }

  /** @param {Group} group */
  shake(group) {
    for (const sprite of this.#spritesOf(group)) sprite.shake();
  }

  /** Returns the rectangle of a group's lowest card. @param {Group} group @returns {Rect} */
  rectOf({ pile, count }) {
    return { ...(this.#points[pile].at(-count) ?? this.layout.slots[pile]), ...this.layout.card };
  }

  /** Returns the rectangle around a whole pile. @param {string} pile @returns {Rect} */
  boundsOf(pile) {
    const { x, y } = this.layout.slots[pile];
    const top = this.rectOf({ pile, count: 1 });
    return { x, y, width: top.x + top.width - x, height: top.y + top.height - y };
  }

  /**
   * Returns the card at or next to a point, with those on top of it.
   * @param {Point} point
   * @returns {Group | null}
   */
  groupAt(point) {
    const [{ pile, away }] = this.#game.piles
      .map((name) => ({ pile: name, away: distance(point, this.boundsOf(name)) }))
      .sort((a, b) => a.away - b.away);
    if (away > this.layout.card.width * 0.2) return null;
    // A card that lies squarely on another hides it, so only fanned cards count.
    const covering = this.#points[pile].filter(({ x, y }, index, points) => {
      const below = points[index - 1];
      return below && (x > Math.max(point.x, below.x) || y > Math.max(point.y, below.y));
    });
    return { pile, count: covering.length + 1 };
  }

  destroy() {
    this.#undealt = [];
    this.#resizes.disconnect();
    this.#preferences.disconnect();
    this.felt.remove();
  }

  /** The tableau is dealt row by row, after the other cards. */
  #createSprites() {
    const cards = this.#game.piles.flatMap((pile) => {
      const flies = isTableau(pile);
      this.sprites[pile] = this.board[pile].map(() => new Sprite());
      return this.sprites[pile].map((sprite, row) => ({ sprite, flies, turn: flies ? row : -1 }));
    });
    this.#undealt = cards.sort((a, b) => a.turn - b.turn);
    this.#hasSprites = cards.length > 0;
    this.#placeAll();
  }

  /** @param {number} count @param {Point} [deck] The tableau's cards fly in from there. */
  #deal(count, deck) {
    for (const { sprite, flies } of this.#undealt.splice(0, count))
      sprite.deal(this.#cards, ++this.#layer, flies ? deck : undefined);
    this.#cards.ariaBusy = this.#undealt.length > 0 ? "true" : null;
  }

  /**
   * Deals a few cards at each frame, once the felt is on the page and has a size.
   * @param {number} deadline
   */
  #dealOn(deadline) {
    requestAnimationFrame(() => {
      const { box, card, slots } = this.layout;
      const deck = slots.stock ?? { x: (box.width - card.width) / 2, y: box.height };
      const count = performance.now() < deadline ? DEALT_PER_FRAME : Infinity;
      if (box.width) this.#deal(count, deck);
      if (this.#undealt.length > 0) this.#dealOn(deadline);
    });
  }

  #fit() {
    const box = { width: this.felt.clientWidth, height: this.felt.clientHeight };
    const layout = layOut(this.#game, box, document.documentElement.dataset.layout === "mirrored");
    if (JSON.stringify(layout) === JSON.stringify(this.layout)) return layout;
    this.layout = layout;
    this.felt.style.setProperty("--card-width", `${layout.card.width}px`);
    this.felt.style.setProperty("--card-height", `${layout.card.height}px`);
    this.felt.style.setProperty("--label-height", `${layout.label}px`);
    this.felt.dataset.face = layout.face;
    this.#arrangeSlots();
    this.#withoutTransitions(() => this.#placeAll());
    return layout;
  }

  /**
   * Orders the slots as they lie on the table, which is the order in which a screen reader reads
   * them.
   */
  #arrangeSlots() {
    const { slots, card, label } = this.layout;
    const ordered = Object.keys(slots).map((pile) => this.slots[pile].element);
    if (ordered.some((slot, n) => slot !== this.felt.children[n])) this.felt.prepend(...ordered);
    Object.assign(this.#foundationsLabel.style, {
      inset: `${slots.fc.y - label}px auto auto ${slots.fc.x}px`,
      width: `${slots.fs.x - slots.fc.x + card.width}px`,
    });
  }

  #placeAll() {
    for (const pile of this.#game.piles) this.#place(pile);
  }

  /** @param {string} pile */
  #place(pile) {
    const cards = this.board[pile];
    const { points, indexScale } = spread(this.#game, this.layout, pile, cards);
    this.#points[pile] = points;
    const carried = this.#carried?.pile === pile ? this.#carried : null;
    const resting = cards.length - (carried?.count ?? 0);
    for (const [index, sprite] of this.sprites[pile].entries()) {
      const point = points[index];
      const { x, y } = carried && index >= resting ? carried.offset : { x: 0, y: 0 };
      const below = points[index - 1];
      const cover = index === resting - 1 ? undefined : points[index + 1];
      sprite.put(cards[index], {
        pile,
        face: this.layout.face,
        point: { x: point.x + x, y: point.y + y },
        stacked: below?.x === point.x && below.y === point.y,
        showing: cover && cover.y > point.y ? "top" : cover && cover.x > point.x ? "side" : null,
        indexScale: cover ? indexScale : 1,
      });
    }
    this.slots[pile].update(this.boundsOf(pile), cards.length);
  }

  /** @param {Group} group */
  #spritesOf({ pile, count }) {
    return this.sprites[pile].slice(-count);
  }

  /** @param {() => void} change */
  #withoutTransitions(change) {
    this.felt.classList.add("instant");
    change();
    this.felt.getBoundingClientRect(); // This makes the browser apply the change now.
    this.felt.classList.remove("instant");
  }
}
