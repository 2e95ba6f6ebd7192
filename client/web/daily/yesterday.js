/** The morning after a daily, this gives the final place, and the game beside the winner's. */

import { get, ignoreRequestFailure } from "../app/api.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/format.js";
import { linkButton } from "../ui/layout.js";
import { briefOutcome } from "../ui/outcome.js";
import { nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { GameRecap } from "../types.js" */

/** Tells of the featured game, or else of the best place. @param {App} app */
export async function yesterday(app) {
  if (!app.identity.id) return null;
  const recap = await get("daily/recap", { mine: true }).catch(ignoreRequestFailure);
  if (!recap) return null;
  const byPlace = recap.games.sort((a, b) => rank(a) - rank(b));
  const shown = byPlace.find(({ game }) => game === recap.featured) ?? byPlace[0];
  if (!shown?.you?.place) return null;
  const { you, rival, deal, players } = shown;
  const game = app.game(shown.game);
  const place = `${ordinal(shown.you.place)} of ${players.toLocaleString()}`;
  const detail = deal
    ? [
        `You: ${briefOutcome(you, game)}`,
        rival && [" · ", nameText(rival.name), `: ${briefOutcome(rival, game)}`],
      ]
    : ["The place is final, and the review opens, once everyone has finished."];
  const all = byPlace.length > 1 ? `All ${byPlace.length} results` : "Calendar";
  return h(
    "section",
    { class: "panel spread wrap", "aria-label": "Yesterday" },
    h(
      "div",
      { class: "name" },
      h("p", {}, h("b", {}, `Yesterday’s ${game.name}: ${place}${deal ? "" : " so far"}`)),
      h("p", { class: "muted name" }, detail.flat()),
    ),
    h(
      "div",
      { class: "row" },
      comparison(shown),
      h("a", { href: `daily/calendar?date=${recap.date}` }, all),
    ),
  );
}

/** A first place with nobody else on the board says little, so it is last. @param {GameRecap} day */
function rank({ you, rival }) {
  return (rival && you?.place) ?? Number.MAX_SAFE_INTEGER;
}

/** Returns the best way to learn from a day's game, once its deal is open. @param {GameRecap} day */
export function comparison({ deal, you, rival }) {
  if (!deal) return null;
  const other = rival?.moves ? rival : null;
  if (!you?.moves) return other && linkButton(`r/${other.code}/replay`, "Watch the winner");
  const whom = other?.place === 1 ? "the winner" : "the runner-up";
  return linkButton(`r/${you.code}/review`, other ? `Compare with ${whom}` : "Review your game");
}
