/** This module puts the audit log's lines into words, and undoes them. */

import { send } from "../app/api.js";
import { h } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { nameText } from "../ui/people.js";

/** @import { LogLine } from "../types.js" */

/** The subject goes in place of the underscore. @type {Record<string, string>} */
const PHRASES = {
  rename: "renamed _",
  ban: "banned _",
  unban: "lifted the ban on _",
  strike: "struck _",
  release: "released _",
  dismiss: "dismissed the case of _",
  promote: "made _ a moderator",
  demote: "ended _’s time as a moderator",
  reset_password: "reset the password of _",
  club_strike: "struck _, in a club",
  tournament_strike: "struck _, in a tournament",
  tournament_release: "released _, in a tournament",
  block_word: "blocked the word _",
  allow_word: "allowed the word _",
  reset_word: "reset the word _",
  invite: "made the invitation _",
  revoke_invitation: "revoked the invitation _",
  admit: "admitted _",
  withdraw_admission: "withdrew the admission of _",
};

/** Returns what was done, and to what. @param {LogLine} line */
export function lineText(line) {
  const action = line.undone_action ?? line.action;
  const phrase = PHRASES[action] ?? `${action.replaceAll("_", " ")}: _`;
  // The undo of a rename is logged under the name that it took away.
  const undoing = action === "rename" ? "Undid the rename to _" : `Undid: ${phrase}`;
  const [before, after] = (line.undone_action ? undoing : capitalised(phrase)).split("_");
  const newName = line.new_name ? [" to ", h("b", {}, nameText(line.new_name))] : [];
  return [before, ...subjectText(line), after, ...newName];
}

/** @param {LogLine} line */
export function undo({ id }) {
  return send(
    "POST",
    "moderation/log/{number}/undo",
    { number: `${id}` },
    { reason: "the decision was taken back" },
  );
}

/** @param {LogLine} line */
function subjectText({ kind, subject, name }) {
  const named = h("b", {}, nameText(name || "without a note"));
  if (kind === "result") return ["the result of ", named, ` in ${subject.split(":")[0]}`];
  return kind === "club" || kind === "tournament" ? [`the ${kind} `, named] : [named];
}
