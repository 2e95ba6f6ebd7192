import assert from "node:assert/strict";
import { test } from "node:test";
import { ServerClock } from "../../../client/web/live/server-clock.js";

/** Returns a clock, and a function that lets time pass on the device. */
function newClock({ mock }) {
  let now = 70_000;
  mock.method(performance, "now", () => now);
  return [
    new ServerClock(),
    (ms) => {
      now += ms;
    },
  ];
}

test("a running race's time goes on between messages, up to its limit", (t) => {
  const [clock, pass] = newClock(t);
  const race = { status: "running", ends_ms: 5000 };
  clock.setElapsed(1000);
  pass(250);
  assert.equal(clock.elapsedMs(race), 1250);
  pass(60_000);
  assert.equal(clock.elapsedMs(race), 5000);
});

test("a finished race's time stands still", (t) => {
  const [clock, pass] = newClock(t);
  clock.setElapsed(1000);
  pass(250);
  assert.equal(clock.elapsedMs({ status: "finished" }), 1000);
});

test("a countdown stays at zero until the server ends it", (t) => {
  const [clock, pass] = newClock(t);
  clock.setCountdown(3000);
  pass(1000);
  assert.equal(clock.countdownMs(), 2000);
  pass(5000);
  assert.equal(clock.countdownMs(), 0);
  clock.setCountdown(null);
  assert.equal(clock.countdownMs(), null);
});
