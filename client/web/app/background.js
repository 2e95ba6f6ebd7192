/** This module starts what runs on every page, once the first screen shows. */

import { duelsOf } from "../people/duels.js";
import { followTournaments } from "../tournaments/next-race.js";

/** @param {import("./app.js").App} app */
export function startBackground(app) {
  duelsOf(app);
  followTournaments(app);
  app.updates.start(app.identity);
}
