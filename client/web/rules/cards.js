/**
 * A card is its name in the protocol, such as "TH", or "??" if it has not been seen. A face-down
 * card that was seen earlier is kept in lower case, so that turning it again needs no round trip.
 */

export const UNSEEN = "??";
export const RANKS = "A23456789TJQK";
const SUITS = "CDHS";
export const KING = 13;

const SUIT_WORDS = ["clubs", "diamonds", "hearts", "spades"];
const RANK_WORDS = "Ace 2 3 4 5 6 7 8 9 10 Jack Queen King".split(" ");

/** Returns the rank, from 1 for an Ace to 13 for a King. @param {string} card */
export const rank = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {string} card */
export const suit = (card) => card[1];

/** @param {string} card */
export const isRed = (card) => suit(card) === "D" || suit(card) === "H";

/** @param {string} card */
export const isFaceUp = (card) => SUITS.includes(suit(card));

/** @param {string} card */
export const faceUp = (card) => card.toUpperCase();

/** @param {string} card */
export const faceDown = (card) => card.toLowerCase();

/** @param {string} letter */
export const suitInWords = (letter) => SUIT_WORDS[SUITS.indexOf(letter)];

/** @param {string} card */
export const inWords = (card) => `${RANK_WORDS[rank(card) - 1]} of ${suitInWords(suit(card))}`;
