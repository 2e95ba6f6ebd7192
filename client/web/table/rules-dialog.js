/** The game's rules and the table's controls, one tap away. */

import { isCell, isTableau } from "../rules/board.js";
import { addElement } from "./element.js";
import { keyOf } from "./keyboard.js";

/** @import { Game } from "../rules/types.js" */

const GESTURES = [
  "Drag a card, or tap it to send it to its best place. Tap it again for the next best.",
  "To choose the place yourself, hold a card for a moment and then tap a pile. With One tap off, a tap picks the card up.",
  "Auto-play sends a card to its foundation once no other can need it.",
];

/** @param {HTMLElement} parent @param {Game} game */
export function addRulesDialog(parent, game) {
  const dialog = addElement(parent, "dialog", "table-rules");
  dialog.setAttribute("aria-label", `How to play ${game.name}`);
  const header = addElement(dialog, "header", "");
  addElement(header, "h2", "", game.name);
  addElement(header, "button", "", "Close").addEventListener("click", () => dialog.close());
  addList(dialog, game.how_to_play);
  addElement(dialog, "h3", "", "Moving cards");
  addList(dialog, GESTURES);
  addElement(dialog, "h3", "", "Keys");
  const list = addElement(dialog, "dl", "");
  for (const [keys, meaning] of keysOf(game)) {
    addElement(list, "dt", "", keys);
    addElement(list, "dd", "", meaning);
  }
  dialog.addEventListener("click", ({ clientX, clientY, target }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
    if (target === dialog && outside) dialog.close();
  });
  return dialog;
}

/** @param {HTMLElement} parent @param {string[]} items */
function addList(parent, items) {
  const list = addElement(parent, "ul", "");
  for (const item of items) addElement(list, "li", "", item);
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
  ];
}
