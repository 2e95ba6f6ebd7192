import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addDays,
  clock,
  duration,
  ordinal,
  raceTime,
  sentence,
} from "../../../client/web/ui/format.js";

test("a clock rounds down, and shows hours only when there are some", () => {
  assert.deepEqual([-5, 59_999, 247_000, 3_847_000].map(clock), [
    "0:00",
    "0:59",
    "4:07",
    "1:04:07",
  ]);
});

test("a race time has tenths of a second", () => {
  assert.equal(raceTime(247_399), "4:07.3");
});

test("a duration leaves out a unit that is zero", () => {
  assert.deepEqual([45, 600, 3599, 5400].map(duration), ["45 s", "10 min", "1 h", "1 h 30 min"]);
});

test("places from 11 to 13 end in th, unlike 1 to 3 and 21 to 23", () => {
  const places = [1, 2, 3, 11, 12, 13, 21, 22, 23];
  assert.equal(places.map(ordinal).join(" "), "1st 2nd 3rd 11th 12th 13th 21st 22nd 23rd");
});

test("a message gets a capital, and a full stop unless it has an ending", () => {
  assert.deepEqual(["no move is left", "why?"].map(sentence), ["No move is left.", "Why?"]);
});

test("days are added across a leap day and a new year", () => {
  assert.deepEqual(
    [addDays("2032-02-28", 2), addDays("2031-01-01", -1)],
    ["2032-03-01", "2030-12-31"],
  );
});
