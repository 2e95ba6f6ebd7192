import assert from "node:assert/strict";
import { test } from "node:test";
import { howPeopleDid, shareWon, whereItLies } from "../../../client/web/daily/wording.js";

const plain = (text) => text.replaceAll("\u00a0", " ");

test("a result is compared sensibly with any number of others", () => {
  for (const [players, place, tied, ahead_of, bin, text] of [
    [1, 1, 0, null, 0, "Yours is the only result"],
    [2, 1, 0, 100, 0, "Faster than the only other player"],
    [2, 2, 0, 0, 1, "1 player did better"],
    [2, 1, 1, 0, 0, "Level with the only other player"],
    [12, 1, 0, 100, 0, "Faster than all 11 other players"],
    [12, 4, 0, 72, 2, "Faster than 72% of the other players"],
    [12, 9, 1, 18, null, "Ahead of 18% of the other players"],
    [900, 899, 0, 0, null, "898 players did better"],
  ]) {
    assert.equal(plain(whereItLies({ players, you: { place, tied, ahead_of, bin } })), text);
  }
  assert.equal(whereItLies({ players: 3, you: null }), null);
});

test("the share who won is never rounded to nobody or everybody", () => {
  const shares = [0, 1, 5000, 9999, 10_000].map((won) => shareWon({ players: 10_000, won }));
  assert.deepEqual(shares, ["0%", "1%", "50%", "99%", "100%"]);
  const day = { players: 3, won: 2, median_ms: 200_500 };
  assert.equal(plain(howPeopleDid(day)), "67% of 3 players won. The median time is 3:20.");
});
