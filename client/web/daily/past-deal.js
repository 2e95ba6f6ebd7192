import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { day } from "../ui/format.js";
import { panel } from "../ui/layout.js";
import { howPeopleDid } from "./wording.js";

/**
 * Returns a panel of how people did on a race's deal, if that was once a daily.
 * @param {import("../types.js").RaceView} race
 */
export async function pastDealPanel({ game, deal }) {
  const [past] = (await get("daily/{game}/archive", { game, seed: deal?.seed })).days;
  if (!past?.players) return null;
  return panel(
    `The daily of ${day(past.date)}`,
    h("p", {}, howPeopleDid(past)),
    h("a", { href: `leaderboards/${game}/day?date=${past.date}` }, "That day’s board"),
  );
}
