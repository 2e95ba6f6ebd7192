/** This module starts what runs on every page, once the first screen shows. */

import { followMatches } from "../match/next-race-call.js";
import { followMessages } from "../moderation/messages.js";
import { duelsOf } from "../people/duels.js";
import { followTournaments } from "../tournaments/next-race.js";

/** @param {import("./app.js").App} app */
export function startBackground(app) {
  if (!app.identity.site.admitted) return;
  duelsOf(app);
  followMatches(app);
  followTournaments(app);
  followMessages(app);
  app.updates.start(app.identity);
}
