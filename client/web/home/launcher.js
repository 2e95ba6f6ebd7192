/** The launcher tops the home page. It lets the person pick a game, and race or practise it. */

import { hostRace, practise, quickMatch, raceGhost } from "../app/new-race.js";
import { prefer } from "../app/preferences.js";
import { openProfile } from "../app/profile.js";
import { button, choice } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { grouped } from "../ui/format.js";
import { gameSketch, gameSummary } from "../ui/games.js";
import { nameText } from "../ui/people.js";
import { openPracticeOptions, openRaceOptions } from "./options.js";
import { suggestion } from "./suggestion.js";

/** @import { App } from "../app/app.js" */
/** @import { Today } from "../types.js" */
/** @import { LiveLobby } from "./live-lobby.js" */

const MATCH = { seats: 2, first_to: 3 };

/**
 * @param {App} app @param {LiveLobby} lobby @param {Today} today
 * @param {() => void} onChoice It is called when another game is chosen.
 * @param {AbortSignal} signal
 */
export function launcher(app, lobby, today, onChoice, signal) {
  let game = app.game();
  const now = suggestion(app, lobby, today, signal);
  const games = choice(
    "Game",
    app.games.map((each) => [
      each.id,
      [
        gameSketch(each),
        h("b", {}, each.name),
        h("small", {}, gameSummary(each)),
        lobby.waitingBadge(each.id),
      ],
    ]),
    game.id,
    (id) => {
      game = app.game(id);
      prefer("game", id);
      now.update();
      onChoice();
    },
  );
  games.className = "game-picker";

  const pitch = h(
    "div",
    { class: "pitch" },
    onlineCount(app, lobby),
    h("h1", {}, "Same deal. ", h("em", {}, "Who’s faster?")),
    h("p", {}, "Race solitaire on identical cards, proven winnable."),
  );
  const actions = h(
    "div",
    { class: "launch" },
    button("Quick match", () => quickMatch(app, game.id), { class: "primary" }),
    button("Race a friend", () => hostRace(app, { game: game.id, seats: 2 })),
    button("Race a ghost", () => raceGhost(app, game.id)),
    button("Practise", () => practise(app, { game: game.id })),
    h(
      "div",
      {},
      button("Group or class…", () => openRaceOptions(app, game), { class: "link" }),
      button("Longer match…", () => openRaceOptions(app, game, MATCH), { class: "link" }),
      button("Grade or deal…", () => openPracticeOptions(app, game), { class: "link" }),
    ),
  );
  return h(
    "section",
    { class: "hero brand-surface" },
    pitch,
    now.element,
    games,
    actions,
    playingAs(app, signal),
  );
}

/** @param {App} app @param {LiveLobby} lobby */
function onlineCount({ identity }, lobby) {
  const text = h("span");
  lobby.follow(() => {
    const racing = (lobby.data?.races ?? [])
      .flatMap(({ standings }) => standings)
      .filter(({ state }) => state === "playing").length;
    // The viewer is here, even before they have a player whom the server could count.
    const known = Math.max(racing, lobby.data?.online ?? 0);
    const online = grouped(Math.max(1, identity.id ? known : known + 1));
    const counts = `${online} online${racing ? ` · ${racing} racing` : ""}`;
    setText(text, lobby.isReconnecting ? "Reconnecting…" : counts);
  });
  return h("p", { class: "online" }, h("span", { class: "live-dot" }), text);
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
