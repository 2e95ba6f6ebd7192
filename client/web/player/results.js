/**
 * This module lists a player's finished games: what each was, against whom, on which deal, and how
 * it went.
 */

import { get } from "../app/api.js";
import { describeDeal } from "../race/config-summary.js";
import { KINDS } from "../race/kinds.js";
import { h } from "../ui/dom.js";
import { counted, day, localDay, ordinal, sentence } from "../ui/format.js";
import { growingList, note } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";
import { disambiguated, labelledName, namesakeTag } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Result } from "../types.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {App} app @param {string} id This is the player's id. */
export async function resultList(app, id) {
  /** @param {number | null} before */
  const load = async (before) => {
    const { results, next } = await get("players/{id}/results", { id, before });
    return { rows: results, next };
  };
  /** @param {Result[]} results */
  const build = (results) =>
    h(
      "ul",
      { class: "history" },
      results.map((each) => item(app, each)),
    );
  return (await growingList(load, build)) ?? note("No finished games yet.");
}

/** @param {App} app @param {Result} result */
function item(app, result) {
  const { code, kind, daily, ended_at, deal, players, standing } = result;
  const game = app.game(result.game);
  const what = h(
    "p",
    {},
    h("a", { href: `r/${code}/watch` }, h("b", {}, game.name)),
    ` · ${KINDS[kind].name}`,
    players > 1 && h("small", {}, "Against ", opponents(result)),
    details(daily ? day(daily) : localDay(ended_at), deal && describeDeal(deal, result.branched)),
  );
  const place = players > 1 && standing.place && `${ordinal(standing.place)} of ${players}`;
  const figures = standing.moves > 0 ? details(place, counted(standing.moves, "move")) : h("br");
  const href = `r/${code}/review/${standing.player}`;
  const review = deal && standing.moves > 0 && h("small", {}, h("a", { href }, "Review"));
  const how = h("p", {}, outcome(standing, game), figures, marks(result), review);
  return h("li", {}, what, how);
}

/** @param {Child[]} parts */
export function details(...parts) {
  return h("small", {}, parts.filter(Boolean).join(" · "));
}

/** @param {{opponents: import("../ui/people.js").Named[], players: number}} game */
export function opponents({ opponents, players }) {
  const names = disambiguated(opponents).flatMap((who, index) => {
    const name = labelledName(who);
    const shown =
      (who.kind ?? "person") === "person" ? h("a", { href: `players/${who.player}` }, name) : name;
    return [index > 0 && ", ", shown, namesakeTag(who)];
  });
  const others = players - 1 - opponents.length;
  return [...names, others > 0 && ` and ${counted(others, "other")}`];
}

/** @param {Result} result */
function marks({ hinted, standing: { state, held, held_code } }) {
  /** @param {string} text @param {string} [title] */
  const mark = (text, title) => [" ", h("span", { class: "tag", title }, text)];
  return [
    state === "resigned" && mark("Resigned"),
    state === "timed_out" && mark("Timed out"),
    hinted && mark("Hinted"),
    held && mark(held_code === "unconfirmed" ? "Unconfirmed" : "Held", sentence(held)),
  ].flat();
}
