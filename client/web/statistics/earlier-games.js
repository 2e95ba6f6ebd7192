/** This module shows the player's own earlier games of a numbered deal. */

import { get, ignoreRequestFailure } from "../app/api.js";
import { cleanNumber } from "../app/input.js";
import { fill, h } from "../ui/dom.js";
import { counted, localDay, raceTime } from "../ui/format.js";
import { panel } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";

/** @import { App } from "../app/app.js" */
/** @import { EarlierGames, Game, RaceView } from "../types.js" */

const TYPING_MS = 300;

/**
 * Returns a line that follows what is typed in a field for a deal's number.
 * @param {App} app @param {Game} game @param {HTMLInputElement} input @param {number} highest
 */
export function earlierGamesLine(app, game, input, highest) {
  const line = h("small", { role: "status" });
  let timer = 0;
  const lookUp = async () => {
    const typed = input.value;
    const number = cleanNumber(typed);
    const found = number && number <= highest ? await load(app, game, number) : null;
    if (found?.played && input.value === typed) fill(line, summary(found));
  };
  input.addEventListener("input", () => {
    fill(line);
    clearTimeout(timer);
    timer = window.setTimeout(lookUp, TYPING_MS);
  });
  return line;
}

/**
 * Returns an element that becomes a panel if the player has other games of this race's deal.
 * @param {App} app @param {RaceView} race
 */
export function earlierGamesPanel(app, { game: id, deal, code }) {
  const element = h("div", { class: "contents" });
  const game = app.game(id);
  /** @param {EarlierGames | null} found */
  const show = (found) => {
    if (!found?.games.some((each) => each.code !== code)) return;
    const items = found.games.map((each) => {
      const link = h("a", { href: `r/${each.code}/replay` }, localDay(each.ended_at));
      const figures = `${outcome(each.standing, game)} · ${counted(each.standing.moves, "move")}`;
      return h("li", {}, h("p", {}, each.code === code ? "This game" : link), h("p", {}, figures));
    });
    const list = h("ul", { class: "history" }, items);
    fill(element, panel("Your games of this deal", h("p", {}, summary(found)), list));
  };
  if (deal?.number) load(app, game, deal.number).then(show);
  return element;
}

/** @param {App} app @param {Game} game @param {number} number */
async function load({ identity }, game, number) {
  if (!identity.id) return null;
  const request = get("me/deals/{game}/{number}", { game: game.id, number: `${number}` });
  return (await request.catch(ignoreRequestFailure)) ?? null;
}

/** @param {EarlierGames} found */
function summary({ played, won, best_ms }) {
  /** @param {number} count */
  const times = (count) => ["once", "twice"][count - 1] ?? counted(count, "time");
  const solved =
    best_ms === null
      ? "not solved it yet"
      : `solved it ${times(won)}, in ${raceTime(best_ms)} at best`;
  return `You have played it ${times(played)}, and ${solved}.`;
}
