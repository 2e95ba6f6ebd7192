import assert from "node:assert/strict";
import { test } from "node:test";
import { soundChooser } from "../../../client/web/sound/race-sounds.js";

/** A score of 52 is a win. */
function race(north, south, east = 0, status = "running") {
  const standings = Object.entries({ north, south, east }).map(([player, score]) => ({
    player,
    score,
    state: score === 52 ? "won" : status === "finished" ? "timed_out" : "playing",
  }));
  return { status, standings };
}

/** Returns what someone hears of these states, which come `gapMs` apart. */
function heard(you, [first, ...later], gapMs = 10_000) {
  const soundFor = soundChooser(first);
  return later.map((state, index) => soundFor(state, you, index * gapMs));
}

test("the lead changes when someone else is ahead, and a player hears only their own", () => {
  const states = [race(0, 0), race(1, 0), race(1, 1), race(2, 1), race(2, 3), race(2, 3, 4)];
  assert.deepEqual(heard("north", states), [null, null, null, "overtaken", null]);
  assert.deepEqual(heard("south", states), [null, null, null, "lead", "overtaken"]);
  assert.deepEqual(heard(undefined, states), [null, null, null, "lead", "lead"]);
  assert.deepEqual(heard(undefined, states, 1000), [null, null, null, "lead", null]);
});

test("the start, the first win and the end each sound once", () => {
  const over = race(52, 9, 0, "finished");
  const states = [race(0, 0, 0, "countdown"), race(0, 0), race(52, 0), race(52, 9), over, over];
  assert.deepEqual(heard("north", states), ["go", "win", null, "finish", null]);
  assert.deepEqual(heard("south", states), ["go", "finish", null, "finish", null]);
  assert.deepEqual(heard("north", [over, over]), [null]);
});
