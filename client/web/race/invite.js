/** This module shows the three ways into a race: its link, its code and its QR code. */

import { urlOf } from "../app/api.js";
import { h } from "../ui/dom.js";
import { note, panel } from "../ui/layout.js";
import { linkToShare } from "../ui/share.js";

/** @import { Room } from "./room.js" */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {Room} room */
export function invitePanel(room) {
  const unreachable = LOOPBACK.test(new URL(room.link).hostname);
  return panel(
    "Invite players",
    linkToShare(room.link, "Link to this race"),
    qrAndCode(room),
    unreachable &&
      note(
        "Only this computer can open the link. For others on your network, start the server with ",
        h("code", {}, "--host 0.0.0.0"),
        ".",
      ),
  );
}

/** @param {Room} room */
export function qrAndCode({ app, race }) {
  const src = urlOf("races/{code}/qr", { code: race.code, base: document.baseURI });
  const address = app.shareRoot.replace(/^http:\/\/|^https:\/\/|\/$/g, "");
  return h(
    "div",
    { class: "scan" },
    h("img", { class: "qr", src, alt: "QR code of the race’s link" }),
    h(
      "div",
      {},
      note("Scan this, or go to ", h("b", {}, address), " and enter"),
      h("p", { class: "code" }, race.code),
    ),
  );
}
