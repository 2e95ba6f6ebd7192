import { select } from "../ui/controls.js";
import { disambiguated, spokenName } from "../ui/people.js";

/**
 * Returns a menu of a finished race's players, by place.
 * @param {import("../types.js").Standing[]} standings @param {string} chosen @param {string} label
 */
export function playerMenu(standings, chosen, label) {
  return select(
    disambiguated(standings).map((each) => {
      const kind = each.kind === "person" ? "" : `[${each.kind}] `;
      return [each.player, `${each.place}. ${kind}${spokenName(each)}`];
    }),
    chosen,
    { "aria-label": label },
  );
}
