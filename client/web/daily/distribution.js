/** This module shows a day's times as a histogram, and where the viewer's result lies in it. */

import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { clock, ordinal } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { howPeopleDid, whereItLies } from "./wording.js";

/** @styles "../styles/daily.css" */

/** @import { Distribution, TimeBin } from "../types.js" */

const MAX_LABELS = 4;

/**
 * Returns the panel, or null while the day has no results.
 * @param {string} game @param {string | null} date It is today if null.
 */
export async function distributionPanel(game, date) {
  const found = await get("daily/{game}/distribution", { game, date });
  if (found.players === 0) return null;
  const lies = whereItLies(found);
  return panel(
    "The day’s times",
    lies && h("p", { class: "lead" }, h("b", {}, lies)),
    found.won > 0 && histogram(found),
    note(howPeopleDid(found)),
    amongFollowed(game, found),
  );
}

/** @param {Distribution} found */
function histogram({ bins, players, won, you }) {
  const unsolved = players - won;
  const tallest = Math.max(unsolved, ...bins.map(({ count }) => count));
  const labelEvery = Math.ceil(bins.length / MAX_LABELS);
  /** @param {string} name @param {string | false} label @param {number} count @param {boolean} mine */
  const bar = (name, label, count, mine) => {
    const title = `${name}: ${count.toLocaleString()}${mine ? ", including you" : ""}`;
    return h(
      "li",
      { title, class: mine && "mine", "data-empty": count === 0, "--share": count / tallest },
      h("span", { class: "visually-hidden" }, title),
      h("span", { class: "bar", "aria-hidden": "true" }, mine && h("b", {}, "You")),
      h("small", { "aria-hidden": "true" }, label),
    );
  };
  const bars = bins.map((bin, index) =>
    bar(spanOf(bin), index % labelEvery === 0 && clock(bin.from_ms), bin.count, you?.bin === index),
  );
  const rest = unsolved > 0 && bar("Not solved", "Unsolved", unsolved, you?.bin === null);
  if (rest) rest.classList.add("unsolved");
  return h("ol", { class: "histogram", "aria-label": "Players by time" }, bars, rest);
}

/** @param {TimeBin} bin */
function spanOf({ from_ms, to_ms }) {
  return to_ms === null ? `${clock(from_ms)} or more` : `${clock(from_ms)} to ${clock(to_ms)}`;
}

/** @param {string} game @param {Distribution} found */
function amongFollowed(game, { date, following, you }) {
  if (!following) {
    const link = h("a", { href: "people" }, "Follow people");
    return you && h("p", { class: "muted" }, "Nobody you follow has a result here. ", link);
  }
  const { place, players } = following;
  const text = place
    ? `${ordinal(place)} of ${players} among people you follow`
    : `${players} of the people you follow played it`;
  const href = `leaderboards/${game}/day?date=${date}&following=true`;
  return h("p", {}, h("a", { href }, text));
}
