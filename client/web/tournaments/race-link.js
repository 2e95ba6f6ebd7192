import { h } from "../ui/dom.js";

/**
 * Returns the link to watch or replay a race, or null if it was never played.
 * @param {import("../types.js").TournamentRace} race
 * @param {number} [number] This tells apart the races of one tie.
 */
export function raceLink({ code, state }, number) {
  if (!code || state === "expired" || state === "cancelled") return null;
  if (state === "finished") {
    const label = number ? `Replay ${number}` : "Replay";
    const short = number && number > 1 ? `${number}` : label;
    return h("a", { class: "race-link", href: `r/${code}/replay`, "aria-label": label }, short);
  }
  const props = { class: "race-link", href: `r/${code}/watch`, "data-live": state === "started" };
  return h("a", props, state === "started" ? "Watch" : "Getting ready");
}
