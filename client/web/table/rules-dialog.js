/** This dialog explains the game's rules and the table's controls. */

import { isCell, isTableau } from "../rules/board.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { keyOf } from "./keyboard.js";

/** @import { Game } from "../types.js" */

const GESTURES = [
  "Drag a card, or tap it to send it to its best place. Tap it again for the next best.",
  "To choose the place yourself, hold a card for a moment and then tap a pile. With One tap off, a tap picks the card up.",
  "Auto-play sends a card to its foundation once no other can need it.",
];

/** @param {Game} game */
export function openRules(game) {
  const keys = keysOf(game).flatMap(([key, meaning]) => [h("dt", {}, key), h("dd", {}, meaning)]);
  openDialog(
    `How to play ${game.name}`,
    list(game.how_to_play),
    h("h3", {}, "Moving cards"),
    list(GESTURES),
    h("h3", {}, "Keys"),
    h("dl", {}, keys),
  ).classList.add("table-rules");
}

/** @param {string[]} sentences */
function list(sentences) {
  const items = sentences.map((sentence) => h("li", {}, sentence));
  return h("ul", {}, items);
}

/** @param {Game} game */
function keysOf(game) {
  const piles = game.piles.filter(isTableau).map(keyOf);
  const cells = game.piles.filter(isCell).map(keyOf);
  return [
    [`1 to ${piles.at(-1)}`, "Pick up from a pile, then put down on one. Twice: best place."],
    ...(game.cells
      ? [
          [cells.join(" ").toUpperCase(), "The cells"],
          ["C", "To a free cell"],
        ]
      : []),
    ...(game.draw
      ? [
          ["D", "Draw"],
          ["W", "The waste"],
        ]
      : []),
    ...(game.reserve ? [["R", "The reserve"]] : []),
    ["F", "To the foundation"],
    ["Arrows", "Choose a pile, and how many cards"],
    ["Enter", "Send to the best place"],
    ["Space", "Pick up or put down"],
    ["Esc", "Let go"],
    ["U or Z", "Undo"],
    ["A", "Finish, when all that is left is forced"],
    ["H", "Hint, in practice"],
  ];
}
