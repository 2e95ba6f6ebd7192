/**
 * A sprite is one card on the screen. CSS moves it, so a new destination simply takes over from the
 * last.
 */

import { isFaceUp, suit, UNSEEN } from "../rules/cards.js";
import { h } from "../ui/dom.js";
import { faceMarkup } from "./art/face.js";

/** @import { Point } from "./layout.js" */

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Sprite {
  card = UNSEEN;
  #paper = h("div", { class: "paper" });
  #drawn = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = parent.appendChild(h("div", { class: "playing-card" }, this.#paper));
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
    this.#paper.dataset.suit = isFaceUp(card) ? suit(card) : "";
    this.#paper.innerHTML = isFaceUp(card) ? faceMarkup(card, face) : "";
    if (turning) this.#animate({ scale: ["0.1 1.04", "1 1"] }, 140);
  }

  /** Puts the card on top of all that came before. @param {number} layer @param {number} delayMs */
  raise(layer, delayMs) {
    this.element.style.transitionDelay = `${delayMs}ms`;
    this.element.style.zIndex = String(layer);
  }

  /** @param {Point} point */
  moveTo({ x, y }) {
    this.element.style.transform = `translate(${x}px, ${y}px)`;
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
  }

  shake() {
    this.#animate({ translate: ["0", "-6%", "6%", "-4%", "3%", "0"] }, 260);
  }

  /** @param {PropertyIndexedKeyframes} keyframes @param {number} duration */
  #animate(keyframes, duration) {
    if (!prefersReducedMotion()) this.#paper.animate(keyframes, { duration, easing: "ease-out" });
  }
}
