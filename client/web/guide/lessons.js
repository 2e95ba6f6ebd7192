/** A lesson is a few moves from a position in `positions.js`, each of which shows one rule. */

/** @import { Draw, Move } from "../types.js" */

/** @typedef {{action: Move | Draw, text: string}} Step */

/** @param {string} from @param {string} to @param {string} text */
function move(from, to, text, count = 1) {
  return { action: /** @type {Move} */ ({ type: "move", from, to, count }), text };
}

/** @param {string} text */
const draw = (text) => ({ action: /** @type {Draw} */ ({ type: "draw" }), text });

const GOAL =
  "You win by moving every card to the foundations, each suit from Ace to King. Tap or drag the Ace of spades.";
const ALTERNATE = "Piles build down in alternate colours. Put the red 5 on the black 6.";
const TURN_UP = `${ALTERNATE} A face-down card turns up once it is uncovered.`;
const ANY_LENGTH =
  "Face-up cards in sequence move together, however many. Move the 6, with all that is on it, to the red 7.";
const KING_FROM_WASTE =
  "The top card of the waste can be played, and only a King can fill an empty pile. Move the King there.";

/** Candike and Munger differ only in whether the stock can be used twice. @param {string} stockRule */
const withReserve = (stockRule) => [
  move("t7", "fs", GOAL),
  move("t2", "t3", TURN_UP),
  move(
    "reserve",
    "t3",
    "The top card of the reserve can be played, but nothing goes onto it. Put its black 4 on the red 5.",
  ),
  move("t3", "t5", ANY_LENGTH, 3),
  draw(`Tap the stock to draw one card. ${stockRule}`),
  move("waste", "t7", KING_FROM_WASTE),
];

/** @type {Record<string, Step[]>} */
export const LESSONS = {
  freecell: [
    move("t8", "fs", GOAL),
    move("t2", "t3", ALTERNATE),
    move(
      "t4",
      "c1",
      "Each of the four cells holds any one card. Put the 9 of diamonds in one, to get at the Ace.",
    ),
    move("t4", "fh", "The Ace of hearts is free now. Send it to its foundation."),
    move(
      "t3",
      "t5",
      "A sequence moves together: one card more than you have free cells, doubled for each other empty pile. Move the 6 and 5 to the red 7.",
      2,
    ),
    move("c1", "t8", "Any card can fill an empty pile. Move the 9 there, which frees its cell."),
  ],
  "bakers-game": [
    move("t8", "fs", GOAL),
    move("t2", "t3", "Piles build down in the same suit. Put the 5 of hearts on the 6 of hearts."),
    move(
      "t3",
      "c1",
      "Cards move only one at a time, so the 6 and 5 need a cell to reach the 7. Each of the four holds any one card. Put the 5 in one.",
    ),
    move("t3", "t5", "Now the 6 of hearts can go on the 7 of hearts."),
    move("c1", "t5", "Bring the 5 back onto the 6, which frees its cell."),
    move("t4", "t8", "Only a King can fill an empty pile. Move the King of clubs there."),
  ],
  "double-forecell": [
    move(
      "t10",
      "fs",
      "You win by moving both decks to the foundations. Each suit goes from Ace to King, and then again. Tap or drag the 2 of spades.",
    ),
    move(
      "c1",
      "t3",
      "The six cells start full. Piles build down in alternate colours, so free a cell by putting its red 5 on the black 6.",
    ),
    move(
      "t3",
      "t5",
      "A sequence moves together: one card more than you have free cells. Move the 6 and 5 to the red 7.",
      2,
    ),
    move("t4", "t10", "Only a King can fill an empty pile. Move the King of clubs there."),
    move(
      "t6",
      "c1",
      "A free cell holds any one card. Put the 9 of diamonds there, to get at the 2.",
    ),
    move("t6", "fh", "The 2 of hearts is free now. Send it to its foundation."),
  ],
  candike: withReserve("When it is empty, you can turn the waste over once."),
  munger: withReserve("There is no redeal, so you go through the stock only once."),
  athena: [
    move("t7", "fs", GOAL),
    move("t2", "t3", TURN_UP),
    move("t3", "t5", ANY_LENGTH, 2),
    draw(
      "Tap the stock to draw three cards. When it is empty, you can turn the waste over as often as you like.",
    ),
    move("waste", "t7", KING_FROM_WASTE),
    move(
      "waste",
      "fh",
      "That uncovered the next card of the waste. Send the Ace of hearts to its foundation.",
    ),
  ],
};
