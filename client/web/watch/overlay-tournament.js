/** This module sums up a tournament for an overlay: its table, its round's ties, or its podium. */

import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { nameText } from "../ui/people.js";

/** @import { OverlayTie, OverlayTournament } from "../types.js" */

const MAX_ROWS = 8;
const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {OverlayTournament} tournament */
export function tournamentPanel(tournament) {
  const rows = rowsOf(tournament);
  return h(
    "section",
    { class: "overlay-panel", "aria-label": "Tournament" },
    h("p", { class: "eyebrow" }, progress(tournament)),
    h("h2", {}, nameText(tournament.name)),
    h("ul", { class: "overlay-list" }, rows.slice(0, MAX_ROWS)),
    rows.length > MAX_ROWS && h("p", { class: "muted" }, `and ${rows.length - MAX_ROWS} more`),
  );
}

/** @param {OverlayTournament} tournament */
function progress({ status, format, round, rounds, paused, standings }) {
  if (status === "open") return `Starting soon · ${counted(standings.length, "player")}`;
  if (status !== "running") return status === "finished" ? "Final result" : "Cancelled";
  const name = format === "knockout" && LAST_ROUNDS[rounds - round];
  return `${name || `Round ${Math.max(round, 1)} of ${rounds}`}${paused ? " · Paused" : ""}`;
}

/** @param {OverlayTournament} tournament */
function rowsOf({ status, format, standings, ties, podium }) {
  if (status === "open") return standings.map(({ name }) => h("li", {}, nameText(name)));
  if (status === "running" && format === "knockout") {
    const names = new Map(standings.map(({ player, name }) => [player, name]));
    const undecidedFirst = [...ties].sort((a, b) => Number(!!a.winner) - Number(!!b.winner));
    return undecidedFirst.map((tie) => tieRow(tie, names));
  }
  const medallists = podium.map(({ player }) => player);
  return standings.map(({ player, name, place, points }) => {
    // A held win earns no medal until it is released.
    const hasMedal = status === "finished" ? medallists.includes(player) : points > 0;
    return h(
      "li",
      {},
      h("span", { class: "place", "data-place": hasMedal && place }, place),
      nameText(name),
      format === "league" && h("b", {}, points),
    );
  });
}

/** @param {OverlayTie} tie @param {Map<string, string>} names */
function tieRow({ players, wins, winner }, names) {
  const [first, second] = players.map((player) =>
    h(
      "span",
      { class: winner && winner !== player ? "name muted" : "name" },
      nameText(names.get(player ?? "") ?? "–"),
    ),
  );
  return h("li", { class: "overlay-tie" }, first, h("b", {}, wins.join("–")), second);
}
