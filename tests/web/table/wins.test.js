/** Every game is played to its end, with the board checked against the engine's before each move. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { GAMES } from "../support/engine.js";
import { practise } from "../support/table.js";

async function playUntilForced(table, move) {
  const finish = table.button("Finish");
  for (const [index, action] of table.win.actions.entries()) {
    assert.deepEqual(table.board, table.win.views[index], `before action ${index}`);
    if (!finish.hidden) return;
    await move(action);
  }
  assert.fail("Finish never appeared");
}

for (const game of Object.keys(GAMES)) {
  test(`${game} can be won by taps alone on a phone`, async () => {
    const table = await practise(game, { size: "phone" });
    await table.click("One tap");
    await playUntilForced(table, (action) => table.byTaps(action));
    await table.click("Finish");
    assert.equal(table.server.standing.state, "won");
  });

  test(`${game} can be won by keys alone`, async () => {
    const table = await practise(game, { size: "landscape" });
    await playUntilForced(table, (action) => table.byKeys(action));
    await table.keys("a");
    assert.equal(table.server.standing.state, "won");
    assert.match(table.announcements, /Solved/);
  });
}
