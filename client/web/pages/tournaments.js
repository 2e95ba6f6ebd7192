/** This page lists the tournaments that are live, coming and past. */

import { get } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { openNewTournament } from "../tournaments/new-tournament.js";
import { loadCurrent, tournamentTiles } from "../tournaments/tiles.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { banner, growingList, note, panel } from "../ui/layout.js";

const MAX_CURRENT = 100;
const PAST_PER_PAGE = 12;

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { signal }) {
  const load = () => loadCurrent(app, MAX_CURRENT);
  const [first, past] = await Promise.all([
    load(),
    growingList(loadPast, (rows) => tournamentTiles(app, rows)),
  ]);
  const current = new Poller(app.router, first, load, signal).part(
    (lists) => lists,
    ({ yours, others }) => [
      yours.length > 0 && panel("Yours", tournamentTiles(app, yours)),
      others.length > 0 && panel("Live and coming", tournamentTiles(app, others)),
      yours.length + others.length === 0 &&
        panel(
          "Live and coming",
          note("None just now. Make one, and send its link to the players."),
        ),
    ],
  );
  const create = button("New tournament", () => openNewTournament(app), { class: "primary" });
  const head = banner(
    "Leagues and knockouts",
    "Tournaments",
    h("p", { class: "lead" }, "Everyone starts live, on deals that nobody has seen."),
    h("div", { class: "row" }, create),
  );
  const content = h("div", { class: "page" }, head, current, past && panel("Finished", past));
  return { title: "Tournaments", content };
}

/** @param {number | null} from */
async function loadPast(from) {
  const offset = from ?? 0;
  const limit = PAST_PER_PAGE + 1;
  const { tournaments } = await get("tournaments", { status: "finished", offset, limit });
  const next = tournaments.length === limit ? offset + PAST_PER_PAGE : null;
  return { rows: tournaments.slice(0, PAST_PER_PAGE), next };
}
