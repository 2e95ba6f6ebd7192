/** The launcher tops the home page. It lets the person pick a game, and race or practise it. */

import { hostRace, practise, quickMatch, raceGhost } from "../app/new-race.js";
import { prefer } from "../app/preferences.js";
import { openProfile } from "../app/profile.js";
import { button, choice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { gameSketch, gameSummary } from "../ui/games.js";
import { nameText } from "../ui/people.js";
import { openPracticeOptions, openRaceOptions } from "./options.js";

/** @import { App } from "../app/app.js" */

/** @param {App} app @param {AbortSignal} signal */
export function launcher(app, signal) {
  let game = app.game();
  const games = choice(
    "Game",
    app.games.map((each) => [
      each.id,
      [gameSketch(each), h("b", {}, each.name), h("small", {}, gameSummary(each))],
    ]),
    game.id,
    (id) => {
      game = app.game(id);
      prefer("game", id);
    },
  );
  games.className = "game-picker";

  const pitch = h(
    "div",
    { class: "pitch" },
    h("h1", {}, "Same deal. ", h("em", {}, "Who’s faster?")),
    h("p", {}, "Race solitaire on identical cards, proven winnable. Send a link and play."),
  );
  const actions = h(
    "div",
    { class: "launch" },
    button("Quick match", () => quickMatch(app, game.id), { class: "primary" }),
    button("Race a ghost", () => raceGhost(app, game.id)),
    button("Race a friend", () => hostRace(app, { game: game.id, seats: 2 }), { class: "primary" }),
    button("Practise", () => practise(app, { game: game.id })),
    button("Group or class…", () => openRaceOptions(app, game), { class: "link" }),
    button("Grade or deal…", () => openPracticeOptions(app, game), { class: "link" }),
  );
  return h(
    "section",
    { class: "hero brand-surface" },
    pitch,
    games,
    actions,
    playingAs(app, signal),
  );
}

/** @param {App} app @param {AbortSignal} signal */
function playingAs({ identity }, signal) {
  const name = h("b");
  const showName = () => fill(name, nameText(identity.name));
  identity.addEventListener("change", showName, { signal });
  showName();
  const change = button("Change name", () => openProfile(identity), { class: "link" });
  return h("p", { class: "playing-as" }, h("span", {}, "Playing as ", name), change);
}
