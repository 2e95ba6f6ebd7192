/** This button offers a report. Its dialog loads at the first click. */

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { App } from "../app/app.js" */
/** @import { Named } from "../ui/people.js" */
/**
 * A listed player may have a result. `code` names its race, and `part` tells it from their others.
 * @typedef {Named & {code?: string, part?: string}} Listed
 */
/** @typedef {{kind: "club" | "tournament", id: string, name: string}} Group */

/**
 * Returns a button that reports one of these players, their result, or the group that lists them.
 * It is null if there is nothing to report but the viewer.
 * @param {App} app @param {Listed[]} listed @param {Group} [group]
 */
export function reportButton(app, listed, group) {
  const others = listed.filter(
    ({ player, kind = "person" }) => kind === "person" && player !== app.identity.id,
  );
  if (others.length === 0 && !group) return null;
  const open = async () => (await import("./report-dialog.js")).openReport(others, group);
  return button([icon("flag"), h("span", {}, "Report")], open, { class: "link small report" });
}

/** @param {App} app @param {import("../types.js").RaceView} race It is finished. */
export function reportResults(app, { code, standings }) {
  return reportButton(
    app,
    standings.map((standing) => ({ ...standing, code })),
  );
}
