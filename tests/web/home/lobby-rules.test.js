import assert from "node:assert/strict";
import { test } from "node:test";
import { othersWaiting, wayInto } from "../../../client/web/home/lobby-rules.js";

const north = { player: { id: "n", name: "North" }, games: ["freecell", "athena"] };
const unnamed = { player: null, games: ["athena", "munger"] };
const lobby = { waiting: [north, unnamed], queues: { freecell: 1, athena: 2, munger: 1 } };

test("a visitor is offered everyone who waits", () => {
  assert.deepEqual(othersWaiting(lobby, { id: null, games: [] }, []), {
    people: [north, unnamed],
    counts: lobby.queues,
  });
});

test("nobody is offered themselves, or someone whom they have blocked", () => {
  const withoutNorth = { people: [unnamed], counts: { freecell: 0, athena: 1, munger: 1 } };
  assert.deepEqual(othersWaiting(lobby, { id: "n", games: [] }, []), withoutNorth);
  assert.deepEqual(othersWaiting(lobby, { id: "s", games: [] }, ["n"]), withoutNorth);
  const hiding = { id: "s", games: ["munger", "athena"] };
  assert.deepEqual(othersWaiting(lobby, hiding, []).people, [north]);
});

test("a race can be joined only while it has a seat for the viewer", () => {
  const race = {
    ...{ status: "lobby", kind: "friendly", host: "n", seats: 2, first_to: null, round: 1 },
    ...{ standings: [{ player: "n" }], missing: [], removed: [] },
  };
  for (const [change, you, way] of [
    [{}, null, "join"],
    [{}, "n", "open"],
    [{ status: "running" }, "s", "watch"],
    [{ kind: "tournament" }, "s", "watch"],
    [{ removed: [{ id: "s" }] }, "s", "watch"],
    [{ missing: [{ id: "s" }] }, "s", "join"],
    [{ missing: [{ id: "s" }] }, "e", "watch"],
    [{ seats: 8, first_to: 3, round: 2 }, "s", "watch"],
  ]) {
    assert.equal(wayInto({ ...race, ...change }, you), way, JSON.stringify([change, you]));
  }
});
