import assert from "node:assert/strict";
import { test } from "node:test";
import { followable, whyHidden } from "../../../client/web/watch/access.js";
import { FollowedBoards } from "../../../client/web/watch/followed-boards.js";
import { bestColumns, nextLineup } from "../../../client/web/watch/grid.js";
import { overlayAddress, readOverlayAddress } from "../../../client/web/watch/overlay-address.js";

const playing = (scores) =>
  Object.entries(scores).map(([player, score]) => ({ player, score, state: "playing" }));

test("the grid changes only for a clear lead, and the newcomer takes the free position", () => {
  const next = (shown, scores) => nextLineup(shown, playing(scores), 3, 0).join("");
  assert.equal(next([], { a: 1, b: 5, c: 3, d: 0 }), "bca");
  assert.equal(next([..."abc"], { a: 5, b: 1, c: 9, d: 3 }), "abc");
  assert.equal(next([..."abc"], { a: 5, b: 1, c: 9, d: 4 }), "adc");
  assert.equal(next([..."abc"], { a: 5, c: 9 }), "ac");
  assert.equal(next([..."c"], { a: 5, b: 7, c: 0 }), "cba");
});

test("a game that is over gives way to one in play, and a win only after a while", () => {
  const entrants = [
    { player: "won", state: "won", score: 52, time_ms: 60_000 },
    { player: "out", state: "resigned", score: 40 },
    ...playing({ a: 2, b: 1 }),
  ];
  assert.deepEqual(nextLineup(["won", "out"], entrants, 2, 65_000), ["won", "a"]);
  assert.deepEqual(nextLineup(["won", "a"], entrants, 2, 75_000), ["b", "a"]);
  assert.deepEqual(nextLineup(["won", "out"], entrants, 4, 75_000), ["won", "out", "a", "b"]);
});

test("the grid's shape follows the screen's", () => {
  const [wide, tall] = [
    { width: 1840, height: 880 },
    { width: 370, height: 640 },
  ];
  assert.deepEqual(
    [1, 2, 4, 16].map((count) => bestColumns(count, wide)),
    [1, 2, 2, 6],
  );
  assert.equal(bestColumns(2, tall), 1);
});

test("who may follow whom, and what the others are told", () => {
  const race = { status: "running", kind: "friendly", host: "host", open_boards: [] };
  const seen = (changes, you) => {
    const changed = { ...race, standings: playing({ a: 0, b: 0 }), ...changes };
    return [
      ...followable(changed, you).map(({ player }) => player),
      whyHidden(changed, you),
    ].join();
  };
  assert.match(seen({ boards: "hidden" }, "host"), /^The boards are hidden/);
  assert.match(seen({ boards: "hidden", open_boards: ["b"] }, null), /^b,One player is left/);
  assert.equal(seen({ boards: "host" }, "host"), "a,b,");
  assert.match(seen({ boards: "host" }, null), /^Only the host/);
  assert.equal(seen({ boards: "everyone", open_boards: ["a", "b"] }, null), "a,b,");
  assert.match(seen({ boards: "everyone", open_boards: ["a", "b"] }, "a"), /^You are playing/);
  assert.match(seen({ boards: "hidden", kind: "daily" }, null), /^Others may still play/);
});

test("boards are asked for once, again after a reconnect or a refusal, and kept current", () => {
  const [asked, shown, leaving] = [[], [], new AbortController()];
  const session = Object.assign(new EventTarget(), { follow: (ids) => asked.push(ids.join("")) });
  const hear = (detail) => session.dispatchEvent(new CustomEvent("watch", { detail }));
  const boards = new FollowedBoards(session, (...told) => shown.push(told), leaving.signal);
  boards.follow(["a", "b"]);
  boards.follow(["b", "a"]);
  const changes = [{ pile: "t1", keep: 1, add: ["2C"] }];
  hear({ type: "board_diff", player: "a", changes });
  hear({ type: "board", player: "c", board: { t1: [] } });
  hear({ type: "board", player: "a", board: { t1: ["3H", "KS"] } });
  hear({ type: "board_diff", player: "a", changes });
  assert.deepEqual(shown, [
    ["a", { t1: ["3H", "KS"] }],
    ["a", { t1: ["3H", "2C"] }],
  ]);
  hear({ type: "snapshot" });
  hear({ type: "error", code: "boards_hidden" });
  assert.deepEqual(asked, ["ab", "ba"]);
  boards.follow(["a", "b"]);
  leaving.abort();
  assert.deepEqual(asked, ["ab", "ba", "ab", ""]);
});

test("an overlay's key is only in the fragment, and options are read as people type them", () => {
  const options = { clock: false, standings: true, boards: 2 };
  const address = overlayAddress("https://example.org/cards/", "abc123", options);
  assert.equal(address, "https://example.org/cards/overlay?clock=0&boards=2#abc123");
  assert.deepEqual(readOverlayAddress(new URL(address)), { key: "abc123", ...options });
  const typed = new URL("https://example.org/overlay?Standings=Off#abc123.?boards=99");
  const read = { key: "abc123", clock: true, standings: false, boards: 16 };
  assert.deepEqual(readOverlayAddress(typed), read);
});
