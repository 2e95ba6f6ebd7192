/** This module starts what runs on every page, once the first screen shows. */

import { duelsOf } from "../people/duels.js";

/** @param {import("./app.js").App} app */
export function startBackground(app) {
  duelsOf(app);
  app.updates.start(app.identity);
}
