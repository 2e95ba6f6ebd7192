/** These tests hold the browser's rules and prediction to the server's engine, over seeded games. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Prediction } from "../../../client/web/live/prediction.js";
import { engine, GAMES } from "../support/engine.js";

async function deal(game, deal, seed) {
  const state = await engine("deal", game, deal, seed);
  return new Prediction(GAMES[game], state.board, state);
}

/** Returns whether the boards agree, but for the names of cards that have just turned up. */
function agrees(predicted, actual) {
  return Object.entries(predicted).every(
    ([pile, cards]) =>
      cards.length === actual[pile].length &&
      cards.every((card, index) => card === "??" || card === actual[pile][index]),
  );
}

function assertInStep(prediction, steps) {
  for (const [index, { action, answer, state }] of steps.entries()) {
    const step = `step ${index}, ${JSON.stringify(action)}`;
    assert.equal(prediction.act(action), answer.message ?? null, step);
    const isTurning = Object.entries(prediction.board).some(
      ([pile, cards]) => pile !== "stock" && cards.at(-1) === "??",
    );
    if (!(isTurning && action.auto)) assert.ok(agrees(prediction.board, state.board), step);
    if (answer.type === "diff") {
      prediction.takeFrames();
      prediction.accept(answer);
    }
    assert.deepEqual(prediction.board, state.board, step);
  }
}

for (const [game, { cards }] of Object.entries(GAMES)) {
  test(`${game}: boards and refusals agree with the engine's in random play`, async () => {
    for (const seed of [1, 2, 3]) {
      assertInStep(await deal(game, { number: seed }, seed), await engine("wander"));
    }
  });

  test(`${game}: boards and refusals agree with the engine's all the way to a win`, async () => {
    const win = await engine("win", game);
    assertInStep(await deal(game, win.deal, 0), await engine("win_with_detours"));
    assert.equal((await engine("state")).score, cards);
  });
}

for (const game of ["candike", "athena", "freecell"]) {
  test(`${game}: running ahead through refusals and reconnects ends in agreement`, async () => {
    const prediction = await deal(game, { number: 7 }, game);
    const answers = [];

    async function sendFrames() {
      for (const frame of prediction.takeFrames()) {
        const isNext = frame.seq === (await engine("state")).seq + 1;
        const isRefused = !isNext || (await engine("chance", 0.03));
        answers.push(isRefused ? { type: "refused" } : (await engine("play", frame)).answer);
      }
    }

    async function receiveAnswer() {
      const answer = answers.shift();
      if (answer.type === "diff") prediction.accept(answer);
      else prediction.refuse();
      await sendFrames();
    }

    for (let round = 0; round < 40; round += 1) {
      for (let left = await engine("randint", 1, 6); left > 0; left -= 1) {
        prediction.act(await engine("likely_action"));
        await sendFrames();
        if (answers.length && (await engine("chance", 0.3))) await receiveAnswer();
      }
      if (await engine("chance", 0.2)) {
        answers.length = 0;
        const state = await engine("state");
        prediction.resume(state.board, state);
        await sendFrames();
      }
      while (answers.length) await receiveAnswer();
      assert.deepEqual(prediction.board, (await engine("state")).board, `round ${round}`);
    }
    assert.ok((await engine("state")).seq > 50);
  });
}

test("a move is not sent for a card that auto-play took meanwhile", () => {
  const empty = Object.fromEntries(GAMES.munger.piles.map((pile) => [pile, []]));
  const board = { ...empty, stock: ["??"], t1: ["2D", "2H"], t2: ["3C"] };
  const state = { redeals_left: 0, can_undo: true };
  const prediction = new Prediction(GAMES.munger, board, { ...state, seq: 0 });
  prediction.act({ type: "draw", auto: true });
  prediction.act({ type: "move", from: "t1", to: "t2" });
  const sent = prediction.takeFrames().map(({ type }) => type);
  assert.deepEqual([sent, prediction.board.t2], [["draw"], ["3C", "2H"]]);

  const aceAndTwoGoHome = [
    { pile: "stock", keep: 0, add: [] },
    { pile: "t1", keep: 1, add: [] },
    { pile: "fh", keep: 0, add: ["AH", "2H"] },
  ];
  prediction.accept({ ...state, seq: 1, changes: aceAndTwoGoHome });
  assert.deepEqual(prediction.takeFrames(), []);
  assert.deepEqual([prediction.board.t1, prediction.board.t2], [["2D"], ["3C"]]);
});
