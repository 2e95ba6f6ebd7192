/** This module summarises a club's event. */

import { h } from "../ui/dom.js";
import { counted, localMoment } from "../ui/format.js";
import { nameText } from "../ui/people.js";

/** @import { ClubEvent } from "../types.js" */

/** @param {ClubEvent} event */
export function eventTiming({ status, opens_at, closes_at }) {
  return {
    upcoming: `Opens ${localMoment(opens_at)}`,
    open: `Open until ${localMoment(closes_at)}`,
    closing: "Closed, with games still running",
    finished: `Ended ${localMoment(closes_at)}`,
  }[status];
}

/** @param {ClubEvent} event */
export function eventTile(event) {
  const played = event.deals.filter(({ attempt }) => attempt?.status === "finished").length;
  const isOpen = event.status === "open";
  const progress = `${played} of ${counted(event.deals.length, "deal")} played`;
  return h(
    "a",
    { class: "tile club-tile", href: `events/${event.id}` },
    h("span", { class: "tile-card", "data-done": !isOpen }, h("b", {}, event.deals.length)),
    h(
      "span",
      {},
      h("b", {}, nameText(event.name)),
      h("small", {}, eventTiming(event), isOpen && ` · ${progress}`),
    ),
  );
}
