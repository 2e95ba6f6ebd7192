/** This page teaches a game's rules with a short guided deal. */

import { practise } from "../app/new-race.js";
import { prefer } from "../app/preferences.js";
import { GuidedGame } from "../guide/guided-game.js";
import { Table } from "../table/play.js";
import { button, iconLink } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { linkButton } from "../ui/layout.js";

/** @import { App } from "../app/app.js" */
/** @import { Game } from "../types.js" */

const LAST_STEP =
  "No card comes back from a foundation, so keep those that you still need. Here every card can go home now: press Finish, or play it out.";
const SOLVED = "Solved! In a race everyone gets the same deal, and the first to solve it wins.";

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, signal }) {
  const game = app.game(params.game);
  const guided = new GuidedGame(game);
  const title = `Learn ${gameTitle(game)}`;
  const progress = h("span", { class: "muted" });
  const text = h("p", { role: "status" });
  const victory = h("div", { class: "victory" });
  const felt = h("div", { class: "play-area" });
  const table = new Table(felt, guided);
  signal.addEventListener("abort", () => table.destroy());

  function update() {
    const { step, steps, stepsDone, playing } = guided;
    setText(progress, `${stepsDone + 1} of ${steps.length + 1}`);
    setText(text, step?.text ?? (playing ? LAST_STEP : SOLVED));
    if (step) table.markHint(step.action);
    if (!playing) fill(victory, waysOn(app, game));
  }
  // The table draws the new board in a microtask of its own, which takes the last mark away.
  guided.addEventListener("change", () => queueMicrotask(update));
  update();

  const head = h(
    "div",
    { class: "row" },
    iconLink("back", "Home", "./"),
    h("h1", {}, title),
    progress,
  );
  const guide = h("div", { class: "guide brand-surface" }, head, text);
  return { title, content: h("div", { class: "fullscreen playing" }, guide, felt, victory) };
}

/** @param {App} app @param {Game} game */
function waysOn(app, game) {
  const next = app.games[(app.games.indexOf(game) + 1) % app.games.length];
  const start = () => {
    prefer("game", game.id);
    return practise(app, { game: game.id, grade: "easy" });
  };
  return h(
    "div",
    { class: "row" },
    button("Practise an easy deal", start, { class: "primary" }),
    linkButton(`learn/${next.id}`, `Learn ${next.name}`),
  );
}
