/** The table offers nothing that the house rules forbid, with or without a connection. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { prefer } from "../../../client/web/app/preferences.js";
import { practise } from "../support/table.js";

test("without undo, its key is refused even offline, and a restart still works", async () => {
  const table = await practise("freecell", { number: 1, houseRules: { undo: false } });
  const dealt = table.board;
  table.server.goDown();
  await table.keys("1", "c", "u");
  assert.equal(table.message, "This race is played without undo.");
  assert.deepEqual([table.board.c1, table.session.unanswered], [["6S"], 1]);
  assert.deepEqual([table.button("Undo").hidden, table.button("Restart").hidden], [true, false]);
  table.server.isUp = true;
  await table.server.wait(5000);
  await table.click("Restart");
  await table.click("Restart");
  assert.deepEqual([table.board, table.server.standing.moves], [dealt, 2]);
});

test("without auto-play, no card goes home by itself and there is no Finish", async () => {
  const table = await practise("freecell", { houseRules: { auto: false, restart: false } });
  const last = table.win.actions.length - 1;
  prefer("autoPlay", "on");
  table.server.held.add("down");
  const byHand = await table.play(0, last);
  await table.keys("a");
  assert.deepEqual([table.board, table.server.standing.moves], [byHand, last]);
  assert.ok(["Auto", "Restart", "Finish"].every((name) => table.button(name).hidden));
});
