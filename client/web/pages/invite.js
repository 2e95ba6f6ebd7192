/** This page accepts an invitation to the site. Its code is in the fragment, which is never sent. */

import { entrancePage } from "../site/entrance.js";

/** @param {import("../app/app.js").App} app */
export function render(app) {
  return entrancePage(app, location.hash.slice(1));
}
