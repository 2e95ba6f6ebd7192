/** This module takes a tournament elsewhere: its link, its results, a projector and a stream. */

import { download, getText, urlOf } from "../app/api.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { linkButton, panel } from "../ui/layout.js";
import { linkToShare, shareButtons } from "../ui/share.js";
import { openStreamDialog } from "../watch/stream-dialog.js";

/** @import { App } from "../app/app.js" */
/** @import { LiveTournament } from "./live.js" */

/** @param {App} app @param {string} id */
const tournamentLink = (app, id) => `${app.shareRoot}tournaments/${id}`;

/** @param {App} app @param {LiveTournament} live */
export function sharingPanel(app, live) {
  const { id, name } = live.data;
  const csv = () => download("tournaments/{id}/results.csv", { id }, `${name}.csv`);
  const stream = () => openStreamDialog(app, { tournament: id });
  const buttons = live.part(
    ({ round, status }) => [round > 0, status === "open" || status === "running"],
    ([hasResults, isUnfinished]) => [
      linkButton(`tournaments/${id}?view=projector`, [icon("screen"), "Projector"]),
      isUnfinished && button("Stream this", stream),
      hasResults && button("Results as text", () => openResults(id)),
      hasResults && button("Download CSV", csv),
    ],
  );
  const link = linkToShare(tournamentLink(app, id), "The tournament’s link");
  return panel("Share", link, h("div", { class: "row" }, buttons));
}

/** Returns the way in for a room full of people. @param {App} app @param {string} id */
export function scanToEnter(app, id) {
  const src = urlOf("tournaments/{id}/qr", { id, base: document.baseURI });
  const address = h("code", {}, tournamentLink(app, id).replace(/^https?:\/\//, ""));
  return h(
    "section",
    { class: "panel row scan-to-enter" },
    h("img", { src, alt: "QR code of the tournament’s link" }),
    h("div", { class: "stack" }, h("h2", {}, "Scan to enter"), h("p", { class: "lead" }, address)),
  );
}

/** @param {string} id */
async function openResults(id) {
  const text = await getText("tournaments/{id}/results.txt", { id });
  const props = { class: "results-text", readonly: true, rows: 10, "aria-label": "Results" };
  const area = h("textarea", props, text);
  openDialog("Results", area, h("div", { class: "row" }, shareButtons(area, "Copy")));
}
