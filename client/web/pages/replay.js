/** Two players side by side. `?player=&move=` opens one player's game at that move. */

import { ApiError, get } from "../app/api.js";
import { eventOf } from "../clubs/events.js";
import { attendNextRounds } from "../race/host-presence.js";
import { terms } from "../race/terms.js";
import { Playhead } from "../replay/playhead.js";
import { Recording } from "../replay/recording.js";
import { Screen } from "../replay/screen.js";
import { transport } from "../replay/transport.js";
import { iconLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";

/** @import { Race } from "../app/types.js" */

/** @param {import("../app/app.js").App} app @param {import("../app/router.js").Visit} visit */
export async function render(app, { params, query, signal }) {
  /** @type {Race} */
  const race = await get(`races/${params.code}`);
  if (race.status !== "finished")
    throw new ApiError(403, "The replay opens when the race is over.");
  const game = app.game(race.game);
  const event = await eventOf(app, race);
  const players = featured(race, query.get("player") ?? app.identity.id);
  const recordings = await Promise.all(players.map((player) => Recording.load(race.code, player)));
  signal.throwIfAborted();
  attendNextRounds(app, race, signal);

  const screens = players.map((player, index) => new Screen(race, game, player, recordings[index]));
  const playhead = new Playhead();
  const controls = transport(playhead, signal);
  const followScreens = () => playhead.follow(screens.map((screen) => screen.recording));
  for (const screen of screens) {
    screen.addEventListener("change", followScreens);
    playhead.addEventListener("change", () => screen.show(playhead.movesMade(screen.recording)));
  }
  followScreens();
  playhead.seekMove(recordings[0], Number(query.get("move")));
  signal.addEventListener("abort", () => {
    playhead.pause();
    for (const screen of screens) screen.destroy();
  });

  const title = `${gameTitle(game)} replay`;
  const content = h(
    "div",
    { class: "fullscreen baize replay" },
    h(
      "div",
      { class: "replay-head" },
      iconLink("back", "Results", `r/${race.code}/watch`),
      h("div", {}, h("h1", {}, title), h("p", { class: "eyebrow" }, terms(race, event))),
    ),
    h(
      "div",
      { class: "replay-screens" },
      screens.map((screen) => screen.element),
    ),
    controls,
  );
  return { title, content };
}

/** The player asked for, if they took part, beside the best of the others.
 * @param {Race} race
 * @param {string | null} wanted
 */
function featured({ standings }, wanted) {
  const players = standings.map(({ player }) => player);
  return players.sort((a, b) => Number(b === wanted) - Number(a === wanted)).slice(0, 2);
}
