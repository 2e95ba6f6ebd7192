/** Chromium measures a few real screens. These tests cover the sizes in between. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { layOut, spread } from "../../../client/web/table/layout.js";
import { GAMES } from "../support/engine.js";

const LENGTHS = [280, 320, 375, 450, 560, 700, 900, 1200, 1700, 2500];

function* layouts(game) {
  for (const width of LENGTHS) {
    for (const height of LENGTHS) {
      for (const mirrored of [false, true]) {
        const where = `${width} × ${height}${mirrored ? ", mirrored" : ""}`;
        yield [layOut(game, { width, height }, mirrored), where];
      }
    }
  }
}

function isInside({ box, card }, { x, y }) {
  return x >= 0 && y >= 0 && x + card.width <= box.width && y + card.height <= box.height;
}

for (const game of Object.values(GAMES)) {
  test(`${game.id}: every pile has a place of its own inside the box, in reading order`, () => {
    for (const [layout, where] of layouts(game)) {
      const { slots, card } = layout;
      assert.deepEqual(Object.keys(slots).sort(), game.piles.toSorted(), where);
      for (const [index, slot] of Object.values(slots).entries()) {
        const last = Object.values(slots)[index - 1];
        const follows =
          !last ||
          (slot.y === last.y ? slot.x >= last.x + card.width : slot.y >= last.y + card.height);
        assert.ok(isInside(layout, slot) && follows, `${Object.keys(slots)[index]} in ${where}`);
      }
    }
  });

  test(`${game.id}: the longest pile is squeezed into the box, with every card showing`, () => {
    const cards = Array(Math.max(...game.tableau) + 12).fill("TH");
    for (const [layout, where] of layouts(game)) {
      const { points } = spread(game, layout, "t1", cards);
      assert.ok(isInside(layout, points.at(-1)), where);
      assert.equal(new Set(points.map(({ y }) => y)).size, cards.length, where);
    }
  });
}
