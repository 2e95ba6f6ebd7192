/**
 * Each guided deal begins at one of these positions, which can be won by its lesson's steps and then
 * Finish. A pile is listed from its bottom card, with face-down cards in lower case. A foundation is
 * given as its number of cards.
 */

import { isFoundation, suitOf } from "../rules/board.js";
import { RANKS } from "../rules/cards.js";

/** @import { Board, Game } from "../types.js" */

/** @type {Record<string, string>} */
export const POSITIONS = {
  freecell: `
    t1: TH 8C 8H 7H 6C 4D 4S | t2: KS KH JD 3H 2S 2H 5H | t3: TS KD JC 9C 4C 6D 6S
    t4: 7C 8D 5D 5S 3C AH 9D | t5: JS QH QD 6H 8S 7D | t6: KC TD 9H 9S TC 5C
    t7: QS QC JH 7S 4H 3S | t8: AS | fc: 2 | fd: 3`,
  "bakers-game": `
    t1: KH QS KD QC 7S 5C 6S | t2: TD 4D 8H 8C 3S 3H 5H | t3: QD QH 9D TC 9S 9C 6H
    t4: JS 7D JH JC 2S AH KC | t5: JD TH 5D 9H 6C 7H | t6: KS TS 8D 6D 4C 4S
    t7: 7C 4H 8S 3C 5S 2H | t8: AS | fc: 2 | fd: 3`,
  "double-forecell": `
    t1: TD 7D 6D 3D JC 4H 5S 9C 3C 4H | t2: QS KD 8H 7S QS TD 6C 8D 4S 3H
    t3: 8D TS 4D 8H JS 5S 3S 7H 6S | t4: KH 9H 2C KS AC QD 8S TC KC
    t5: 9S 3H AH 5C TS JD JC 7C 7D | t6: 8S 2S KD 6C KC 8C 6H 2H 9D
    t7: 9H 7H JD 6S 6H 5H 5D 4S AD | t8: KS QH QC 2H 2D 3S 4C TH 9S
    t9: QD KH JH JS JH TC 8C 7C AS 7S | t10: 2S | c1: 5H | c2: 9C | c3: QH | c4: TH | c5: 9D
    c6: QC | fc: 5 | fd: 6 | fh: 1 | fs: 1`,
  candike: `
    t1: 4h 3C 3s AH | t2: 8h TS 6h 5H | t3: 7h 6C 3d 6S | t4: th 9D 3h 5D | t5: tc 7C 9s 7D
    t6: kd JH 6d 2S | t7: AS | reserve: qs 9h 8c 8s 5c 4s 4C
    stock: kh 8d 4d qc td 9c 2h 2d qh jd 5s ks qd js jc 7s kc | fc: 2 | fd: 1`,
  munger: `
    t1: jc TS 9d 2S | t2: kd KS 5s 5H | t3: 6d 7S ah 6S | t4: kh 4H 3d 4S | t5: qh 8H 6c 7D
    t6: 9s TC 3s 3H | t7: AS | reserve: 9h jd 8c 8s 7c 5d 4C
    stock: jh qc 7h td 9c 5c js 8d 4d 6h th qd 2d qs 2h 3c kc | fc: 2 | fd: 1`,
  athena: `
    t1: ks TS tc 8S | t2: 5c 3C 6h 5H | t3: 8h QS js 6S | t4: jh QD th 6D | t5: qh TD 8d 7D
    t6: jc 3D 9s 8C | t7: AS
    stock: 2s 3s 7c 2h 2d kd qc kh 9d 9h 4s 5s 7s jd 4d 9c 4h 7h 4c 3h 6c kc ah 5d | fc: 2
    fd: 1`,
};

/** @param {Game} game @returns {Board} */
export function openingBoard(game) {
  /** @type {Board} */
  const board = Object.fromEntries(game.piles.map((pile) => [pile, []]));
  for (const row of POSITIONS[game.id].trim().split(/[|\n]/)) {
    const [pile, cards] = row.trim().split(": ");
    board[pile] = isFoundation(pile)
      ? [...RANKS.slice(0, Number(cards))].map((rank) => rank + suitOf(pile))
      : cards.split(" ");
  }
  return board;
}
