/** These tests cover the table's commands, its hints and its messages. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { practise } from "../support/table.js";

const WARNING = "Press Restart again to go back to the deal.";

const firstDeal = () => practise("freecell", { number: 1 });

test("a restart takes two presses, and an undo one", async () => {
  const table = await firstDeal();
  const dealt = table.board;
  await table.keys("1", "c", "2", "c");
  await table.click("Undo");
  await table.click("Restart");
  assert.deepEqual(table.tops("c1", "c2"), ["6S", null]);
  await table.click("Restart");
  assert.deepEqual([table.board, table.server.standing.moves], [dealt, 4]);
});

for (const [how, takeAway] of Object.entries({
  "timed out": (table) => table.server.wait(4500),
  "given way to another message": (table) => table.click("One tap"),
})) {
  test(`a restart asks again once its warning has ${how}`, async () => {
    const table = await firstDeal();
    await table.keys("1", "c");
    await table.click("Restart");
    assert.equal(table.message, WARNING);
    await takeAway(table);
    assert.notEqual(table.message, WARNING);
    await table.click("Restart");
    assert.deepEqual([table.message, table.board.c1], [WARNING, ["6S"]]);
  });
}

/** No plain tap would choose this move. */
const HINT = { type: "move", from: "t1", to: "c3" };

for (const [how, follow] of Object.entries({
  "a tap on the card": (table) => table.tap("t1"),
  "a tap on its place": (table) => table.tap("c3"),
  "its key twice": (table) => table.keys("1", "1"),
})) {
  test(`${how} makes the hinted move`, async () => {
    const table = await firstDeal();
    table.showHint(HINT);
    assert.equal(table.message, "Hint: 6 of spades from pile 1 to cell 3.");
    await follow(table);
    assert.deepEqual(table.tops("c3"), ["6S"]);
  });
}

test("a hint is forgotten after another move", async () => {
  const table = await firstDeal();
  table.showHint(HINT);
  await table.tap("t2", "t1");
  assert.deepEqual(table.tops("c1", "c2", "c3"), ["9C", "6S", null]);
});

test("the table says when no move is left, until an undo", async () => {
  const table = await practise("bakers-game", { number: 1 });
  await table.keys(..."1c1c1c1c");
  await table.server.wait(500);
  assert.match(table.message, /No move is left/);
  await table.keys("u");
  assert.equal(table.message, "");
});
