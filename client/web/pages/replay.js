/**
 * This page replays two players' games side by side. `?player=&move=` opens one player's game at
 * that move.
 */

import { ApiError, get } from "../app/api.js";
import { reportResults } from "../moderation/report-button.js";
import { configSummary } from "../race/config-summary.js";
import { contestOf } from "../race/contest.js";
import { watchNextRounds } from "../race/host-presence.js";
import { houseRulesSummary } from "../race/house-rules.js";
import { playbackControls } from "../replay/playback-controls.js";
import { Playhead } from "../replay/playhead.js";
import { Recording } from "../replay/recording.js";
import { ReplayBoard } from "../replay/replay-board.js";
import { iconLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";

/** @import { RaceView } from "../types.js" */

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { params, query, signal }) {
  const race = await get("races/{code}", { code: params.code });
  if (race.status !== "finished")
    throw new ApiError(403, "The replay opens when the race is over.");
  const game = app.game(race.game);
  const contest = await contestOf(app, race);
  const players = featured(race, query.get("player") ?? app.identity.id);
  const recordings = await Promise.all(players.map((player) => Recording.load(race.code, player)));
  signal.throwIfAborted();
  watchNextRounds(app, race, signal);

  const boards = players.map(
    (player, index) => new ReplayBoard(race, game, player, recordings[index]),
  );
  const playhead = new Playhead();
  const controls = playbackControls(playhead, signal);
  const followBoards = () => playhead.follow(boards.map((board) => board.recording));
  for (const board of boards) {
    board.addEventListener("change", followBoards);
    playhead.addEventListener("change", () => board.show(playhead.movesMade(board.recording)));
  }
  followBoards();
  playhead.seekMove(recordings[0], Number(query.get("move")));
  signal.addEventListener("abort", () => {
    playhead.pause();
    for (const board of boards) board.destroy();
  });

  const title = `${gameTitle(game)} replay`;
  const summary = [configSummary(race, contest), houseRulesSummary(race)]
    .filter(Boolean)
    .join(" · ");
  const content = h(
    "div",
    { class: "fullscreen brand-surface replay" },
    h(
      "div",
      { class: "replay-head" },
      iconLink("back", "Results", `r/${race.code}/watch`),
      h("div", {}, h("h1", {}, title), h("p", { class: "eyebrow" }, summary)),
      reportResults(app, race),
    ),
    h(
      "div",
      { class: "replay-screens" },
      boards.map((board) => board.element),
    ),
    controls,
  );
  return { title, content };
}

/**
 * Returns the two players to show: the one asked for, if they took part, and the best of the
 * others.
 * @param {RaceView} race @param {string | null} wanted
 */
function featured({ standings }, wanted) {
  const players = standings.map(({ player }) => player);
  return players.sort((a, b) => Number(b === wanted) - Number(a === wanted)).slice(0, 2);
}
