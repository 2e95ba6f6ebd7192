import assert from "node:assert/strict";
import { test } from "node:test";
import { Cursor } from "../../../client/web/review/cursor.js";
import { spent } from "../../../client/web/review/times.js";
import { lastChance, spanName } from "../../../client/web/review/verdicts.js";

const line = (length, branch) => ({ moves: Array.from({ length }), boards: [], branch });

test("the cursor stays within its line, and knows the move that a solution starts from", () => {
  const cursor = new Cursor(line(5));
  const after = (...where) => {
    cursor.goTo(...where);
    return [cursor.move, cursor.playedMove];
  };
  assert.deepEqual(
    [-1, 2.5, 99, Number.NaN].map((move) => after(move)[0]),
    [0, 2, 5, 0],
  );
  assert.deepEqual(after(7, line(9, { from: 3 })), [7, 3]);
  assert.deepEqual(after(7, cursor.played), [5, 5]);
});

test("playing stops at the end or at a step, and starts again from the beginning", (context) => {
  context.mock.timers.enable({ apis: ["setInterval"] });
  const cursor = new Cursor(line(2));
  const state = () => [cursor.move, cursor.playing];
  cursor.play();
  context.mock.timers.tick(700);
  assert.deepEqual(state(), [1, true]);
  context.mock.timers.tick(700);
  assert.deepEqual(state(), [2, false]);
  cursor.play();
  assert.deepEqual(state(), [0, true]);
  cursor.step(1);
  assert.deepEqual(state(), [1, false]);
});

test("a win is looked for before the move that lost, but where the solver was unsure, in place", () => {
  const stretches = [
    { verdict: "unknown", first: 2, last: 3 },
    { verdict: "lost", first: 6, last: 9 },
  ];
  assert.deepEqual(
    [3, 5, 6, 9, 10].map((move) => lastChance(stretches, move)),
    [3, 5, 5, 5, 10],
  );
  assert.equal(lastChance([{ verdict: "lost", first: 0, last: 4 }], 4), 0);
  assert.equal(lastChance(null, 4), 4);
});

test("spans and times in words", () => {
  const spans = [
    [0, 0],
    [0, 4],
    [4, 4],
    [4, 6],
  ].map(([first, last]) => spanName({ first, last }));
  assert.deepEqual(spans, ["the deal", "the deal to move 4", "move 4", "moves 4–6"]);
  assert.deepEqual([840, 9960, 67_000].map(spent), ["0.8\u00a0s", "10\u00a0s", "1:07"]);
});
