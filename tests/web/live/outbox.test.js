/** What a player did while offline reaches the server once, after the race page has been left. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { deliverUnsentMoves } from "../../../client/web/live/outbox.js";
import { startServer } from "../support/server.js";
import { practise } from "../support/table.js";

/** The outbox looks for work this often. */
const CHECK_MS = 2000;

const kept = () => Object.keys(localStorage).filter((key) => key.startsWith("samedeal.unsent."));
const toast = () => document.querySelector(".toast")?.textContent;

function startOutbox({ identity, game }) {
  deliverUnsentMoves({ identity, game: () => game });
}

async function offlineTable() {
  const table = await practise("freecell");
  startOutbox(table.server);
  table.server.goDown();
  return table;
}

async function comeBack(server) {
  await server.settle();
  server.isUp = true;
  await server.wait(CHECK_MS);
}

test("a win is announced only once it is stored", async () => {
  const table = await practise("freecell");
  const { server, win } = table;
  startOutbox(server);
  await table.play(0, -1);
  server.goDown();
  await table.byKeys(win.actions.at(-1));
  assert.match(table.message, /once the server has stored it/);
  assert.doesNotMatch(table.announcements, /solved/i);
  table.close();
  await comeBack(server);
  assert.deepEqual([toast(), server.standing.state], ["Your win is now stored.", "won"]);
});

test("a resignation follows the moves before it", async () => {
  const table = await offlineTable();
  await table.play(0, 3);
  table.session.resign();
  table.close();
  await comeBack(table.server);
  const { state, moves } = table.server.standing;
  assert.deepEqual([state, moves, kept()], ["resigned", 3, []]);
});

test("nothing is played on top of a game that went on elsewhere, whose seat is left alone", async () => {
  const table = await offlineTable();
  const { server } = table;
  await table.keys("1", "q");
  table.session.resign();
  table.close();
  await server.playElsewhere({ type: "move", from: "t2", to: "c" });
  await comeBack(server);
  assert.match(toast(), /^The game went on elsewhere/);
  const { state, moves } = server.standing;
  assert.deepEqual([state, moves, kept(), server.sockets.length], ["playing", 1, [], 1]);
});

test("moves wait for their own player", async () => {
  const table = await offlineTable();
  const { server } = table;
  const north = server.signedIn;
  await table.play(0, 2);
  table.close();

  async function signIn(player) {
    server.signedIn = player;
    await comeBack(server);
    await server.identity.refresh();
    server.identity.interruption = null;
    await server.wait(2 * CHECK_MS);
  }

  await signIn({ id: "south", name: "South", claimed: false });
  assert.deepEqual([kept().length, server.sockets.length], [1, 1]);
  await signIn(north);
  assert.equal(server.standing.moves, 2);
});

test("the moves are left to a table that is still open", async () => {
  const table = await offlineTable();
  const { server } = table;
  await table.play(0, 3);
  await server.wait(10_000);
  await comeBack(server);
  const { connection } = table.session;
  assert.deepEqual([server.standing.moves, connection, server.sockets.length], [3, "open", 2]);
});

function keep(code, daysAgo) {
  const entry = { player: "other", code, savedAt: Date.now() - daysAgo * 86_400_000 };
  localStorage.setItem(`samedeal.unsent.other.${code}`, JSON.stringify(entry));
}

test("a game that is over a week old or unreadable is not kept", async () => {
  const server = await startServer("freecell", { number: 1 });
  startOutbox(server);
  keep("OLD", 7.1);
  localStorage.setItem("samedeal.unsent.other.TORN", "{");
  await server.wait(CHECK_MS);
  assert.deepEqual(kept(), []);
});

test("only the twenty newest games are kept", async () => {
  const server = await startServer("freecell", { number: 1 });
  startOutbox(server);
  for (let n = 0; n < 25; n += 1) keep(n, n / 10);
  await server.wait(CHECK_MS);
  const newest = Array.from({ length: 20 }, (_, n) => `samedeal.unsent.other.${n}`);
  assert.deepEqual(kept(), newest);
});
