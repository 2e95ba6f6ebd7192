import { get } from "../app/api.js";
import { prefer, preference } from "../app/preferences.js";
import { resumeNotice } from "../ui/layout.js";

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
  return resumeNotice(`Your game of ${app.game(race.game).name} is still on.`, code);
}
