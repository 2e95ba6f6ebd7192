/** Play goes on, and comes out right, whatever happens to the connection. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { abandonedEntries } from "../../../client/web/live/unsent.js";
import { fire } from "../support/elements.js";
import { practise } from "../support/table.js";

const ELSEWHERE = "the game went on elsewhere, so your unsent moves were dropped";

test("moves and an undo show before any answer", async () => {
  const table = await practise("freecell");
  table.server.held.add("down");
  const afterFive = await table.play(0, 5);
  const afterSix = await table.play(5, 6);
  assert.deepEqual(table.board, afterSix);
  await table.keys("u");
  assert.deepEqual(table.board, afterFive);
  assert.equal(table.server.standing.moves, 7);
});

test("draws run ahead, and cards that were seen once need no answer", async () => {
  const table = await practise("athena");
  const { server, win } = table;
  server.held.add("down");
  await table.keys(..."d".repeat(10));
  assert.deepEqual(table.board.waste, ["??", "??", "??"]);
  server.held.clear();
  await server.settle();
  assert.deepEqual([table.board, server.standing.moves], [win.views[1], 10]);
  server.held.add("down");
  await table.keys("d");
  assert.deepEqual(table.board, win.views[2]);
});

test("a move that the server refuses is put right", async () => {
  const table = await practise("freecell", { number: 1 });
  const { server, board: dealt } = table;
  server.held.add("up");
  await table.keys("1", "q");
  server.sockets[0].toServer[0].to = "fs";
  server.held.clear();
  await server.settle();
  assert.equal(table.message, "The foundation needs the Ace of spades next.");
  assert.deepEqual(table.board, dealt);
  await table.keys("1", "w");
  assert.equal(server.standing.moves, 1);
});

for (const [when, waitMs] of [
  ["when the device wakes", 2500],
  ["in time", 8500],
]) {
  test(`a socket that looks open but is dead is replaced ${when}`, async () => {
    const table = await practise("freecell");
    const { server, session } = table;
    server.sockets[0].isDead = true;
    const board = await table.play(0, 2);
    if (when.includes("wakes")) fire(document, "visibilitychange");
    await server.wait(waitMs);
    assert.deepEqual([server.standing.moves, table.board, session.connection], [2, board, "open"]);
  });
}

test("a quiet socket that answers its pings is kept", async () => {
  const { server } = await practise("freecell");
  await server.wait(30_000);
  assert.equal(server.sockets.length, 1);
});

test("moves that were sent and lost are not taken for another device's", async () => {
  const table = await practise("freecell");
  const { server } = table;
  server.held.add("up");
  await table.keys("1", "q", "3", "w");
  server.goDown();
  await server.playElsewhere({ type: "move", from: "t2", to: "c" });
  server.isUp = true;
  await server.wait(500);
  assert.deepEqual(table.errors, [ELSEWHERE]);
  assert.deepEqual([table.board, server.standing.moves], [server.state.board, 1]);
});

for (const [connection, lose] of Object.entries({
  lost: (server) => server.goDown(),
  stalled: (server) => server.held.add("up"),
})) {
  test(`of four undos into an unseen past on a ${connection} connection, one waits`, async () => {
    const table = await practise("freecell");
    const { server, win } = table;
    await table.play(0, 5);
    table.close();
    await table.open();
    assert.deepEqual(table.board, win.views[5]);
    lose(server);
    await table.keys(..."uuuu");
    await server.wait(2000);
    assert.match(table.message, /waiting for the server/);

    server.cut();
    server.isUp = true;
    await server.wait(2000);
    assert.deepEqual([table.board, server.standing.moves], [win.views[4], 6]);
    table.close();
    assert.deepEqual(abandonedEntries(server.player), []);
  });
}
