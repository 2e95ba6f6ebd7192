/** This module shows the ratings on a player's page. */

import { get } from "../app/api.js";
import { choice } from "../ui/controls.js";
import { fill, h, svg } from "../ui/dom.js";
import { counted, localDay } from "../ui/format.js";
import { figures, growingTable, note, panel } from "../ui/layout.js";
import { personLink } from "../ui/people.js";
import { messageOf } from "../ui/toast.js";
import { changeText, ratingText } from "./rating.js";

/** @import { App } from "../app/app.js" */
/** @import { Profile, RatingChange } from "../types.js" */

const CHARTED = 100;
const PAGE = 5;

/** @param {App} app @param {Profile} player */
export async function ratingsPanel(app, player) {
  const { ratings } = player;
  const games = Object.keys(ratings).sort((a, b) => ratings[b].races - ratings[a].races);
  if (games.length === 0) return null;
  let chosen = games[0];
  const body = h("div", { class: "stack" }, await ratingIn(app, player, chosen));
  /** @param {string} game */
  const choose = async (game) => {
    chosen = game;
    const content = await ratingIn(app, player, game).catch((error) => note(messageOf(error)));
    if (chosen === game) fill(body, content);
  };
  /** @type {[string, string][]} */
  const options = games.map((game) => [game, app.game(game).name]);
  return panel("Rating", games.length > 1 && choice("Game", options, chosen, choose), body);
}

/** @param {App} app @param {Profile} player @param {string} game */
async function ratingIn(app, { id, ratings }, game) {
  const { rating, races, provisional, on_ladder } = ratings[game];
  const route = "players/{id}/ratings/{game}";
  /** @param {number | null} before */
  const load = async (before) => {
    const { changes, next } = await get(route, { id, game, before, limit: PAGE });
    return { rows: changes, next };
  };
  const [{ changes }, table] = await Promise.all([
    get(route, { id, game, limit: CHARTED }),
    growingTable(columns(app.identity.id), load, "No rated races yet."),
  ]);
  const summary = figures([
    [app.game(game).name, ratingText(rating, provisional)],
    ["Rated races", races],
  ]);
  const ladder = `leaderboards/${game}/ladder?around=${id}`;
  return [
    h("div", { class: "spread wrap" }, summary, changes.length > 1 && trend(changes)),
    provisional && note("A rating is provisional for its first 10 races."),
    on_ladder && h("a", { href: ladder }, "See the ladder"),
    table,
  ];
}

/** @param {string | null} you @returns {import("../ui/layout.js").Column<RatingChange>[]} */
function columns(you) {
  return [
    {
      title: "Opponent",
      cell: ({ opponent }) => personLink({ ...opponent, player: opponent.id }, you),
      kind: "main",
    },
    { title: "Change", cell: ({ change }) => changeText(change) },
    { title: "Rating", cell: ({ code, rating }) => h("a", { href: `r/${code}/watch` }, rating) },
    { title: "Date", cell: ({ rated_at }) => localDay(rated_at), kind: "minor" },
  ];
}

/** @param {RatingChange[]} newestFirst */
function trend(newestFirst) {
  const changes = [...newestFirst].reverse();
  const values = [changes[0].rating - changes[0].change, ...changes.map(({ rating }) => rating)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const frame = {
    class: "trend",
    viewBox: `0 0 ${changes.length} ${high - low || 1}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Between ${low} and ${high} over ${counted(changes.length, "race")}`,
  };
  const points = values.map((value, index) => `${index},${high - value}`).join(" ");
  return svg("svg", frame, svg("polyline", { class: "chart-line ink-0", points }));
}
