import { get } from "../app/api.js";
import { prefer, preference } from "../app/preferences.js";
import { h } from "../ui/dom.js";
import { linkButton } from "../ui/layout.js";

/** The way back to a game that the person walked away from. @param {import("../app/app.js").App} app */
export async function unfinishedGame(app) {
  const code = preference("race");
  /** @type {import("../app/types.js").Race | null} */
  const race = code ? await get(`races/${code}`).catch(() => null) : null;
  const mine = race?.standings.find(({ player }) => player === app.identity.id);
  if (!race || mine?.state !== "playing") {
    prefer("race", "");
    return null;
  }
  const text = h("p", {}, `Your game of ${app.game(race.game).name} is still on.`);
  return h("div", { class: "notice spread" }, text, linkButton(`r/${code}`, "Resume", "primary"));
}
