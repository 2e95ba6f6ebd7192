/** The Python engine judges every lesson, so that none teaches a move that a race would refuse. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { GuidedGame } from "../../../client/web/guide/guided-game.js";
import { POSITIONS } from "../../../client/web/guide/positions.js";
import { finishingMoves } from "../../../client/web/rules/endgame.js";
import { engine, GAMES } from "../support/engine.js";

for (const game of Object.values(GAMES)) {
  test(`the lesson of ${game.name} is legal, and Finish then wins it`, async () => {
    const guided = new GuidedGame(game);
    assert.deepEqual(guided.board, (await engine("set_up", game.id, POSITIONS[game.id])).board);
    const playInBoth = async (action, asMade = action) => {
      assert.ok(guided.act(asMade));
      assert.deepEqual(guided.board, (await engine("play", action)).state.board);
    };
    for (const { action } of guided.steps) await playInBoth(action, { ...action, auto: true });
    for (const action of finishingMoves(game, guided.history)) await playInBoth(action);
    assert.deepEqual([guided.playing, (await engine("state")).score], [false, game.cards]);
  });
}

test("a lesson takes any free cell, and explains why it takes nothing else", () => {
  const guided = new GuidedGame(GAMES.freecell);
  const refusals = [];
  guided.addEventListener("refused", ({ detail }) => refusals.push(detail.message));
  const move = (from, to) => guided.act({ type: "move", from, to });
  const made = [move("t8", "f"), move("t2", "t5"), move("t2", "c"), guided.act({ type: "undo" })];
  assert.deepEqual(made, [true, false, false, false]);
  assert.deepEqual(refusals, [
    "the 5 of hearts cannot go on the 7 of diamonds: piles build down in alternate colours",
    ...Array(2).fill("that can wait. First, move the 5 of hearts from pile 2 to pile 3"),
  ]);
  assert.deepEqual([move("t2", "t3"), move("t4", "c3"), guided.board.c1], [true, true, ["9D"]]);
});
