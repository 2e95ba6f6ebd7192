import { h } from "../ui/dom.js";
import { row } from "../ui/live-list.js";
import { avatar, claimedMark, labelledName, namesakeTag } from "../ui/people.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Person } from "../types.js" */

/** @param {Person & {tag?: string}} person @param {Child[]} actions */
export function personRow(person, ...actions) {
  const { id, name, claimed } = person;
  const link = h("a", { class: "person-link", href: `players/${id}` }, labelledName(person));
  const title = [link, claimed && claimedMark(), namesakeTag({ ...person, player: id })];
  return row(avatar(name), title, presence(person), ...actions);
}

/** @param {Person} person */
export function presence({ online, blocked }) {
  if (blocked) return "Blocked";
  return online ? [h("span", { class: "live-dot" }), "Online"] : "Offline";
}
