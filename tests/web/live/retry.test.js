/** Only HTTP requests are retried, because Firefox delays a socket after each one that failed. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { joinQueue } from "../../../client/web/live/queue.js";
import { startServer } from "../support/server.js";
import { practise } from "../support/table.js";

const FAILURES = {
  "no answer": () => Promise.reject(new TypeError("Failed to fetch")),
  "a paused server": () =>
    Response.json({ code: "unavailable", message: "play is paused" }, { status: 503 }),
  "a gateway's 404": () => Response.json({ message: "no route" }, { status: 404 }),
  "a captive portal": () => new Response("<h1>Sign in to the Wi-Fi</h1>"),
};

for (const [name, failure] of Object.entries(FAILURES)) {
  test(`after ${name}, no socket is tried until the server answers`, async () => {
    const table = await practise("freecell");
    const { server } = table;
    server.failure = failure;
    server.goDown();
    await table.play(0, 1);
    await server.wait(5000);
    assert.ok(server.failedRequests >= 2);
    assert.deepEqual([server.sockets.length, table.session.connection], [1, "reconnecting"]);
    server.isUp = true;
    await server.wait(2000);
    assert.deepEqual([server.sockets.length, server.standing.moves], [2, 1]);
  });
}

test("the queue too asks before it tries a socket", async () => {
  const server = await startServer("freecell", { number: 1 });
  const states = [];
  joinQueue(["freecell"], { onState: (state) => states.push(state) }, new AbortController().signal);
  await server.settle();
  server.goDown();
  await server.wait(5000);
  assert.ok(server.failedRequests >= 2);
  server.isUp = true;
  await server.wait(2000);
  assert.deepEqual([server.sockets.length, states], [2, ["open", "reconnecting", "open"]]);
});
