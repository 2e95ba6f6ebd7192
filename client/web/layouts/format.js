/** This module explains how a game's layout is written, from its rules. */

/**
 * Returns the shape of the text, to show in an empty field.
 * @param {import("../types.js").Game} game
 */
export function layoutShape({ reserve, draw, cells_dealt, tableau }) {
  const piles = draw
    ? ["<JD> 5H <KH> AS", "<2D> KD <3H> AH"]
    : ["JD KD 2S 4C 3S 6D …", "2D KC KS 5C TD 8S …"];
  const lines = [
    reserve > 0 && "Reserve: <4H> <AC> … 4S",
    draw > 0 && "Stock: TH 8H 2C JH …",
    cells_dealt && "Freecells: 8H 8S 6C KH 2D QH",
    ...piles,
    `and ${tableau.length - piles.length} more piles`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {import("../types.js").Game} game */
export function layoutAdvice({ draw }) {
  const more = draw ? "A face-down card is written <JD>." : "A board from fc-solve works.";
  return `Piles as rows or as columns, with cards such as TH, 10h or 10♥. ${more}`;
}
