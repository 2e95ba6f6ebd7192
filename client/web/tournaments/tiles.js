/** This module lists tournaments, on their own page and on the home, club and player pages. */

import { get } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { h } from "../ui/dom.js";
import { counted, localDay, ordinal } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { nameText, placeBadge } from "../ui/people.js";
import { formatName, timing } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { TournamentSummary } from "../types.js" */

const ON_HOME_PAGE = 3;

/** @param {App} app @param {TournamentSummary[]} tournaments */
export function tournamentTiles(app, tournaments) {
  const tiles = tournaments.map((each) => {
    const facts = [formatName(each), gameNames(app, each), counted(each.entrants, "player")];
    const isOver = each.status === "finished" || each.status === "cancelled";
    return tile(
      each.id,
      h("span", { class: "tile-card", "data-done": isOver }, icon("trophy")),
      [nameText(each.name), " ", each.entered && !isOver && h("span", { class: "tag" }, "entered")],
      [timing(each), facts.join(" · ")],
    );
  });
  return h("div", { class: "tiles" }, tiles);
}

/** @param {App} app @param {TournamentSummary} tournament */
export function gameNames(app, { games }) {
  const names = [...new Set(games)].map((id) => app.game(id).name);
  return names.length > 2 ? `${names.length} games` : names.join(" and ");
}

/**
 * Returns the unfinished tournaments: the player's own, and the other public ones.
 * @param {App} app @param {number} limit It applies to the public ones.
 */
export async function loadCurrent({ identity }, limit) {
  const [open, own] = await Promise.all([
    get("tournaments", { limit }),
    identity.id ? get("me/tournaments") : null,
  ]);
  const yours = own?.tournaments.filter(({ ended_at }) => !ended_at) ?? [];
  const others = open.tournaments.filter(({ id }) => !yours.some((each) => each.id === id));
  return { yours, others };
}

/**
 * Returns the home page's section, which shows only while there is a tournament to list.
 * @param {App} app @param {AbortSignal} signal
 */
export async function comingTournaments(app, signal) {
  const load = () => loadCurrent(app, ON_HOME_PAGE);
  return new Poller(app.router, await load(), load, signal).part(
    ({ yours, others }) => [...yours, ...others].slice(0, ON_HOME_PAGE),
    (shown) =>
      shown.length > 0 &&
      h("section", { class: "stack" }, h("h2", {}, "Tournaments"), tournamentTiles(app, shown)),
  );
}

/** Returns a player's podium places, or null. @param {App} app @param {string} id */
export async function podiums(app, id) {
  const { podiums } = await get("players/{id}/podiums", { id });
  const tiles = podiums.map(({ tournament, name, place, entrants, format, game, ended_at }) =>
    tile(tournament, placeBadge(place), nameText(name), [
      `${ordinal(place)} of ${entrants} in a ${format} at ${app.game(game).name}`,
      localDay(ended_at),
    ]),
  );
  return tiles.length > 0 ? panel("Podium places", h("div", { class: "tiles" }, tiles)) : null;
}

/**
 * @param {string} id @param {HTMLElement} mark
 * @param {import("../ui/dom.js").Child | import("../ui/dom.js").Child[]} title
 * @param {string[]} lines
 */
function tile(id, mark, title, lines) {
  const small = lines.map((line) => h("small", {}, line));
  const words = h("span", {}, h("b", {}, title), small);
  return h("a", { class: "tile club-tile", href: `tournaments/${id}` }, mark, words);
}
