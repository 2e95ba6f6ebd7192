import { get } from "../app/api.js";
import { prefer, preference } from "../app/preferences.js";
import { resumeNotice } from "../ui/layout.js";

/** The way back to a game that the person walked away from. @param {import("../app/app.js").App} app */
export async function unfinishedGame(app) {
  const code = preference("race");
  if (!code) return null;
  /** @type {import("../app/types.js").Race | null} */
  const race = await get(`races/${code}`).catch((error) => {
    if (error.passing) throw error; // An outage must not make the game forgotten.
    return null;
  });
  const mine = race?.standings.find(({ player }) => player === app.identity.id);
  if (!race || mine?.state !== "playing") {
    prefer("race", "");
    return null;
  }
  return resumeNotice(`Your game of ${app.game(race.game).name} is still on.`, code);
}
