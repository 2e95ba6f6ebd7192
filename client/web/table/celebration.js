/**
 * This module animates a win: the cards leave the foundations, circle in two rings, and settle
 * back.
 */

import { FOUNDATIONS } from "../rules/board.js";
import { h } from "../ui/dom.js";
import { prefersReducedMotion } from "./sprite.js";

/** @import { BoardView } from "./board-view.js" */
/** @import { Layout } from "./layout.js" */

const STREAM_MS = 1050;
const FLIGHT_MS = 3400;
const FRAMES = 36;
/** A card spends this share of its flight reaching its ring, and the same again leaving it. */
const APPROACH = 0.13;

/**
 * @param {BoardView} view @param {HTMLElement} parent @param {number} delayMs
 * @returns {() => void} The returned function stops the animation.
 */
export function celebrate(view, parent, delayMs) {
  const banner = parent.appendChild(h("div", { class: "table-solved" }, "Solved!"));
  if (prefersReducedMotion()) return () => banner.remove();

  view.felt.classList.add("celebrating");
  const entrance = { opacity: [0, 1], scale: [0.6, 1] };
  banner.animate(entrance, {
    duration: 400,
    delay: delayMs,
    fill: "backwards",
    easing: "ease-out",
  });
  const flights = FOUNDATIONS.flatMap((pile, suit) =>
    view.sprites[pile].map(({ element }, index, { length }) => {
      const fromTop = 1 - (index + 1) / length;
      return element.animate(flight(view.layout, suit), {
        duration: FLIGHT_MS,
        delay: delayMs + fromTop * STREAM_MS,
      });
    }),
  );
  return () => {
    banner.remove();
    view.felt.classList.remove("celebrating");
    for (const animation of flights) animation.cancel();
  };
}

/**
 * Returns a suit's keyframes. The black suits circle one way and the red the other, each suit half
 * a turn from its partner.
 * @param {Layout} layout
 * @param {number} suit
 * @returns {Keyframe[]}
 */
function flight({ box, card }, suit) {
  const outer = suit === 0 || suit === 3;
  const span = Math.min(box.width, box.height);
  const scale = Math.min(1, (span * (outer ? 0.11 : 0.08)) / card.width);
  const radius = span * (outer ? 0.39 : 0.24);
  const centre = `translate(${(box.width - card.width) / 2}px, ${(box.height - card.height) / 2}px)`;
  return Array.from({ length: FRAMES + 1 }, (_, frame) => {
    const progress = frame / FRAMES;
    // A suit's cards all fly this path. Setting off in turn spreads them over half the ring.
    const turns = progress * 1.2 + (suit < 2 ? 0 : 0.5);
    const angle = (outer ? turns : -turns) * 2 * Math.PI;
    const swell = radius * (1 + 0.045 * Math.sin(progress * 6 * Math.PI));
    const orbit = `translate(${swell * Math.sin(angle)}px, ${-swell * Math.cos(angle)}px)`;
    return {
      offset: APPROACH + progress * (1 - 2 * APPROACH),
      transform: `${centre} ${orbit} rotate(${angle}rad) scale(${scale})`,
    };
  });
}
