import assert from "node:assert/strict";
import { test } from "node:test";
import { roundName } from "../../../client/web/tournaments/round-names.js";
import { ownPart, progress } from "../../../client/web/tournaments/words.js";

const KNOCKOUT = { format: "knockout", status: "running", rounds: 3, round: 1, standings: [1, 2] };

test("a knockout's rounds are named from the final back", () => {
  const names = [1, 5, 6, 7, 8].map((round) => roundName({ format: "knockout", rounds: 8 }, round));
  assert.deepEqual(names, [
    "Round of 256",
    "Round of 16",
    "Quarter-finals",
    "Semi-finals",
    "Final",
  ]);
  assert.equal(roundName({ format: "league", rounds: 3 }, 3), "Round 3 of 3");
});

test("a break and a pause both say what comes next, and when", () => {
  const at = "2027-01-02T10:00:00Z";
  assert.deepEqual(progress(KNOCKOUT), { text: "Now playing: Quarter-finals." });
  assert.deepEqual(progress({ ...KNOCKOUT, next_round_at: at }), {
    text: "Next: Semi-finals.",
    next: { what: "Starts in", at },
  });
  assert.deepEqual(progress({ ...KNOCKOUT, next_round_at: at, paused: true }), {
    text: "Paused. Next: Semi-finals.",
    next: { what: "Resumes within", at },
  });
});

test("only someone who will play again is told to wait for a race", () => {
  assert.match(ownPart(KNOCKOUT, { active: true }), /your next race/);
  assert.match(ownPart(KNOCKOUT, { active: false }), /You are out/);
  assert.match(ownPart(KNOCKOUT, { active: false, left: "removed" }), /removed you/);
  assert.equal(ownPart({ ...KNOCKOUT, status: "finished" }, { place: 2 }), "You came 2nd of 2.");
  assert.equal(ownPart(KNOCKOUT, undefined), "");
});
