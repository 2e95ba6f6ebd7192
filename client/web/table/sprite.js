/**
 * A sprite is one card on the screen. CSS moves it, so a new destination simply takes over from the
 * last.
 */

import { isFaceUp, suit, UNSEEN } from "../rules/cards.js";
import { h } from "../ui/dom.js";
import { faceMarkup } from "./art/face.js";

/** @import { Point } from "./layout.js" */

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const FLIGHT = { duration: 190, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };

export class Sprite {
  card = UNSEEN;
  #paper = h("div", { class: "paper" });
  #drawn = "";
  /** @type {"small" | "large"} */
  #face = "small";
  #isCovered = false;
  /** A small card that is dealt under another shows only its index, so the rest can wait. */
  #isIndexOnly = false;

  /** @param {HTMLElement} parent @param {boolean} hidden It then shows only once it is dealt. */
  constructor(parent, hidden) {
    this.element = parent.appendChild(h("div", { class: "playing-card", hidden }, this.#paper));
    this.element.addEventListener("transitionend", ({ propertyName }) => {
      if (propertyName === "transform") this.element.style.transitionDelay = "";
    });
  }

  /** @param {string} card @param {"small" | "large"} face */
  draw(card, face) {
    if (this.#drawn === card + face) return;
    const turning = this.#drawn !== "" && isFaceUp(card) !== isFaceUp(this.card);
    this.#drawn = card + face;
    this.card = card;
    this.element.dataset.card = card;
    this.#face = face;
    if (!this.element.hidden) this.#paint();
    if (turning) this.#animate({ scale: ["0.1 1.04", "1 1"] }, 140);
  }

  /** Shows a hidden card. @param {Point} [from] It flies from there to its place. */
  deal(from) {
    const { element } = this;
    element.hidden = false;
    this.#paint(this.#isCovered && this.#face === "small");
    if (from) element.animate({ transform: [translation(from), element.style.transform] }, FLIGHT);
  }

  /** Puts the card on top of all that came before. @param {number} layer @param {number} delayMs */
  raise(layer, delayMs) {
    this.element.style.transitionDelay = `${delayMs}ms`;
    this.element.style.zIndex = String(layer);
  }

  /** @param {Point} point */
  moveTo(point) {
    this.element.style.transform = translation(point);
  }

  /**
   * Tells the style sheet how the card lies: on the card below it, and under the one covering it.
   * @param {string} pile
   * @param {{point: Point, below?: Point, cover?: Point, indexScale: number}} place
   */
  lieIn(pile, { point, below, cover, indexScale }) {
    const { classList, dataset, style } = this.element;
    dataset.in = pile;
    classList.toggle("stacked", below?.x === point.x && below.y === point.y);
    classList.toggle("top-showing", cover !== undefined && cover.y > point.y);
    classList.toggle("side-showing", cover !== undefined && cover.x > point.x);
    style.setProperty("--index", String(cover ? indexScale : 1));
    this.#isCovered = cover !== undefined && (cover.x > point.x || cover.y > point.y);
    if (this.#isIndexOnly && !this.#isCovered) this.#paint();
  }

  shake() {
    this.#animate({ translate: ["0", "-6%", "6%", "-4%", "3%", "0"] }, 260);
  }

  #paint(indexOnly = false) {
    const { card } = this;
    this.#isIndexOnly = indexOnly;
    this.#paper.dataset.suit = isFaceUp(card) ? suit(card) : "";
    this.#paper.innerHTML = isFaceUp(card) ? faceMarkup(card, this.#face, indexOnly) : "";
  }

  /** @param {PropertyIndexedKeyframes} keyframes @param {number} duration */
  #animate(keyframes, duration) {
    if (!prefersReducedMotion()) this.#paper.animate(keyframes, { duration, easing: "ease-out" });
  }
}

/** @param {Point} point */
const translation = ({ x, y }) => `translate(${x}px, ${y}px)`;
