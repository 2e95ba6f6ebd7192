import assert from "node:assert/strict";
import { test } from "node:test";
import { Readiness } from "../../../client/web/live/seat.js";
import "../support/browser.js";

const LOBBY = { status: "lobby", kind: "friendly", round: 1, match: null };

for (const [lobby, race, whileHidden] of [
  ["a friendly race", {}, ["unready"]],
  ["a quick match", { kind: "quick_match" }, ["ready"]],
  ["a tournament", { kind: "tournament" }, []],
  ["a match that has begun", { round: 2, match: { winner: null } }, []],
]) {
  test(`in ${lobby}, a hidden page sends ${whileHidden[0] ?? "nothing"}`, () => {
    const sent = [];
    const session = { race: { ...LOBBY, ...race }, seated: true };
    const readiness = new Readiness(session, ({ type }) => sent.push(type));
    document.hidden = true;
    readiness.want();
    document.hidden = false;
    readiness.tell();
    assert.deepEqual(sent, [...whileHidden, "ready"]);
  });
}
