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

/**
 * @typedef {object} Place
 * @property {string} pile
 * @property {"small" | "large"} face
 * @property {Point} point
 * @property {boolean} stacked The card lies squarely on another.
 * @property {"top" | "side" | null} showing Only this edge shows from under the next card.
 * @property {number} indexScale
 */

export class Sprite {
  card = UNSEEN;
  #paper = h("div", { class: "paper" });
  element = h("div", { class: "playing-card" }, this.#paper);
  /** @type {Place | null} */
  #place = null;
  #isDealt = false;
  #drawn = "";
  /** A small card that is dealt under another shows only its index, so the rest can wait. */
  #isIndexOnly = true;

  /**
   * Says which card this is and how it lies. Nothing is drawn until it is dealt.
   * @param {string} card @param {Place} place
   */
  put(card, place) {
    const [cardBefore, placeBefore] = [this.card, this.#place];
    this.card = card;
    this.#place = place;
    if (!this.#isDealt) return;
    if (card !== cardBefore || JSON.stringify(place) !== JSON.stringify(placeBefore)) this.#draw();
    if (isFaceUp(card) !== isFaceUp(cardBefore)) this.#animate({ scale: ["0.1 1.04", "1 1"] }, 140);
  }

  /**
   * Puts the card on the page.
   * @param {HTMLElement} parent @param {number} layer
   * @param {Point} [from] It flies from there to its place.
   */
  deal(parent, layer, from) {
    const { element } = this;
    this.#isDealt = true;
    this.#draw();
    element.style.zIndex = String(layer);
    element.addEventListener("transitionend", ({ propertyName }) => {
      if (propertyName === "transform") element.style.transitionDelay = "";
    });
    parent.append(element);
    if (from) element.animate({ transform: [translation(from), element.style.transform] }, FLIGHT);
  }

  /** Puts the card on top of all that came before. @param {number} layer @param {number} delayMs */
  raise(layer, delayMs) {
    this.element.style.transitionDelay = `${delayMs}ms`;
    this.element.style.zIndex = String(layer);
  }

  shake() {
    this.#animate({ translate: ["0", "-6%", "6%", "-4%", "3%", "0"] }, 260);
  }

  #draw() {
    if (!this.#place) return;
    const { pile, face, point, stacked, showing, indexScale } = this.#place;
    const { card } = this;
    const { classList, dataset, style } = this.element;
    dataset.in = pile;
    classList.toggle("stacked", stacked);
    classList.toggle("top-showing", showing === "top");
    classList.toggle("side-showing", showing === "side");
    style.transform = translation(point);
    style.setProperty("--squeeze", indexScale < 1 ? `scale(${indexScale})` : "");

    this.#isIndexOnly &&= showing !== null && face === "small";
    const drawing = `${card} ${face} ${this.#isIndexOnly}`;
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    dataset.card = card;
    this.#paper.dataset.suit = isFaceUp(card) ? suit(card) : "";
    this.#paper.innerHTML = isFaceUp(card) ? faceMarkup(card, face, this.#isIndexOnly) : "";
  }

  /** @param {PropertyIndexedKeyframes} keyframes @param {number} duration */
  #animate(keyframes, duration) {
    if (!prefersReducedMotion()) this.#paper.animate(keyframes, { duration, easing: "ease-out" });
  }
}

/** @param {Point} point */
const translation = ({ x, y }) => `translate(${x}px, ${y}px)`;
