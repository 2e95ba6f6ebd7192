/** This page is where a "beat my run" link leads. It starts nothing until the person says so. */

import { get } from "../app/api.js";
import { raceRun } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, isolated } from "../ui/format.js";
import { gameSketch, gameTitle, howToPlay } from "../ui/games.js";
import { banner, illustrated, note } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { params: { code, player } }) {
  const { game: id, standing } = await get("races/{code}/runs/{id}", { code, id: player });
  const game = app.game(id);
  const whose = standing.player === app.identity.id ? "your own" : `${isolated(standing.name)}’s`;
  const title = `Beat ${whose} run`;
  const start = () => raceRun(app, code, standing.player);
  const head = banner(
    gameTitle(game),
    title,
    h("p", { class: "lead" }, `${outcome(standing, game)} · ${counted(standing.moves, "move")}`),
    h("div", { class: "row" }, button("Race the ghost", start, { class: "primary" })),
    note("You get the same cards, and a recording of the run plays beside you. It is not rated."),
  );
  const content = h("div", { class: "page" }, illustrated(head, gameSketch(game)), howToPlay(game));
  return { title, content };
}
