/** This module shows a player's decided matches, and the viewer's score in matches against them. */

import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { localDay } from "../ui/format.js";
import { growingList, note, panel } from "../ui/layout.js";
import { details, opponents } from "./results.js";

/** @import { App } from "../app/app.js" */
/** @import { PastMatch } from "../types.js" */

const PAGE = 5;
const MAX_RIVALS_SHOWN = 3;

/** Returns null if the player has played no match. @param {App} app @param {string} id */
export async function matchesPanel(app, id) {
  const totals = note();
  /** @param {number | null} before */
  const load = async (before) => {
    const page = await get("players/{id}/matches", { id, before, limit: PAGE });
    totals.textContent = `Won ${page.won}, lost ${page.lost}.`;
    return { rows: page.matches, next: page.next };
  };
  /** @param {PastMatch[]} matches */
  const build = (matches) =>
    h(
      "ul",
      { class: "history" },
      matches.map((each) => item(app, id, each)),
    );
  const list = await growingList(load, build);
  return list && panel("Matches", totals, list);
}

/**
 * Returns the figure for the viewer's matches against a player, in a list that is empty if they
 * have played none.
 * @param {App} app @param {string} id
 * @returns {Promise<[string, string][]>}
 */
export async function matchesAgainst({ identity: { id: you } }, id) {
  if (!you || you === id) return [];
  const { won, lost } = await get("players/{id}/matches", { id: you, against: id, limit: 1 });
  return won + lost > 0 ? [["Your matches with them", `${won}–${lost}`]] : [];
}

/** @param {App} app @param {string} id @param {PastMatch} past */
function item(app, id, { code, game, first_to, tournament, won_at, match }) {
  const own = match.score.find(({ player }) => player === id);
  const rivals = match.score.filter((each) => each !== own);
  const shown = rivals.slice(0, MAX_RIVALS_SHOWN);
  const what = h(
    "p",
    {},
    h("a", { href: `r/${code}/watch` }, h("b", {}, app.game(game).name)),
    ` · First to ${first_to}`,
    h("small", {}, "Against ", opponents({ opponents: shown, players: match.score.length })),
    details(localDay(won_at), tournament && "Tournament"),
  );
  const score = [own, ...shown].map((each) => each?.wins).join("–");
  const verdict = h("b", {}, match.winner === id ? "Won" : "Lost");
  const how = h("p", {}, verdict, ` ${score}`, match.by_forfeit && details("By forfeit"));
  return h("li", {}, what, how);
}
