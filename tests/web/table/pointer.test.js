/** These tests mostly play FreeCell #1, whose piles end in 6S 9C 2H 6H 6C 3D 8C TC. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { practise } from "../support/table.js";

const firstDeal = (size) => practise("freecell", { number: 1, size });

test("a drop slightly off the pile lands", async () => {
  const table = await firstDeal();
  const [{ x, y }, { width }] = [table.spot("c1"), table.layout.card];
  await table.drag(table.spot("t1"), { x: x - width * 0.65, y: y + width * 0.4 });
  assert.deepEqual(table.tops("c1"), ["6S"]);
});

test("a refused drop says why, and the card goes back", async () => {
  const table = await firstDeal();
  const before = table.cards;
  await table.drag(table.spot("t1"), table.spot("t2"));
  assert.equal(
    table.message,
    "The 6 of spades cannot go on the 9 of clubs: piles build down in alternate colours.",
  );
  assert.deepEqual(table.cards, before);
});

test("a tap sends a card to its best place, and another to the next best", async () => {
  const table = await firstDeal();
  await table.tap("t6");
  assert.deepEqual(table.tops("c1"), ["3D"]);
  await table.tap("t6", "t6");
  assert.deepEqual(table.tops("fc"), ["AC"]);
  await table.tap("t5", "t5");
  assert.deepEqual(table.tops("t2"), ["8H"]);
  await table.tap("t2");
  assert.deepEqual(table.tops("c4"), ["8H"]);
});

test("a card with nowhere to go says so", async () => {
  const table = await firstDeal();
  await table.tap("t1", "t2", "t4", "t5", "t8");
  assert.equal(table.message, "The 10 of clubs has nowhere to go.");
});

test("a double click leaves a card that could go home", async () => {
  const table = await firstDeal();
  await table.keys("6", "c");
  const spot = table.spot("t6");
  await table.tapAt(spot, "mouse");
  await table.tapAt(spot, "mouse");
  assert.deepEqual(table.tops("t6"), ["AC"]);
});

for (const [name, pauseMs, slip, cells] of [
  ["a double tap plays one card", 100, 0, ["6S", null]],
  ["a sloppy double tap plays one card", 250, 12, ["6S", null]],
  ["two taps play two cards", 400, 0, ["6S", "6D"]],
  ["a quick tap on the next card plays it too", 100, -30, ["6S", "6D"]],
]) {
  test(name, async () => {
    const table = await firstDeal("phone");
    const { x, y } = table.spot("t1");
    await table.tapAt({ x, y });
    await table.server.wait(pauseMs);
    await table.tapAt({ x, y: y + slip });
    assert.deepEqual(table.tops("c1", "c2"), cells);
  });
}

test("quick taps on neighbouring piles both play", async () => {
  const table = await firstDeal("phone");
  await table.tapAt(table.spot("t1"));
  await table.server.wait(50);
  await table.tapAt(table.spot("t2"));
  assert.deepEqual(table.tops("c1", "c2"), ["6S", "9C"]);
});

test("a covered card of the waste does not stand for the top one", async () => {
  const table = await practise("athena", { number: 617, size: "phone" });
  await table.tap("stock");
  assert.deepEqual(table.tops("waste"), ["4D"]);
  const before = table.board;
  for (const { x, y } of table.cards.waste.slice(0, 2)) {
    const covered = { x: x + 10, y: y + 30 };
    await table.tapAt(covered);
    assert.equal(table.message, "Only the top card of the waste can be played.");
    await table.drag(covered, table.spot("t5"));
    assert.equal(document.querySelector(".selected"), null);
  }
  assert.deepEqual(table.board, before);
  await table.tap("waste");
  assert.equal(table.message, "The 4 of diamonds has nowhere to go.");
});

test("a held card goes where the next tap says", async () => {
  const table = await firstDeal();
  await table.pointer("down", table.spot("t1"), "mouse");
  await table.server.wait(500);
  assert.equal(document.querySelectorAll(".selected").length, 1);
  await table.pointer("up", table.spot("t1"), "mouse");
  await table.tapAt(table.spot("c3"), "mouse");
  assert.deepEqual(table.tops("c3"), ["6S"]);
});
