/** Who is in a club, who is waiting, and the invitation. */

import { send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { personLink, removeButton } from "../ui/people.js";
import { linkToShare } from "../ui/share.js";

/** @import { App } from "../app/app.js" */
/** @import { Club, Member } from "./types.js" */
/** @typedef {() => Promise<void>} Refresh */

const REPLACE = {
  title: "Replace the invitation?",
  text: "The old link stops working. Members stay.",
  yes: "Replace it",
  no: "Keep it",
};

/** @param {App} app @param {Club} club @param {Refresh} refresh */
export function membersPanel({ identity }, club, refresh) {
  /** @param {"PUT" | "DELETE"} method @param {Member} member */
  const change = (method, { player }) =>
    send(method, `clubs/${club.id}/members/${player}`).then(refresh);
  /** @param {Member} member */
  const remove = async (member) => {
    const text = "They drop off the club’s boards and events, until they join again.";
    const question = { title: `Remove ${isolated(member.name)}?`, text, yes: "Remove", no: "Keep" };
    if (await confirmed(question)) await change("DELETE", member);
  };
  const pending = club.pending.map((member) =>
    h(
      "li",
      { class: "pending" },
      personLink(member, identity.id),
      button("Admit", () => change("PUT", member), {
        class: "small primary",
        "aria-label": `Admit ${isolated(member.name)}`,
      }),
      removeButton("Decline", member, () => change("DELETE", member)),
    ),
  );
  const members = club.members.map((member) =>
    h(
      "li",
      {},
      personLink(member, identity.id),
      member.player === club.organiser
        ? h("span", { class: "tag" }, "organiser")
        : club.role === "organiser" && removeButton("Remove", member, () => remove(member)),
    ),
  );
  return panel("Members", h("ul", { class: "roster members" }, pending, members));
}

/** @param {App} app @param {Pick<Club, "id" | "invitation" | "approval">} club @param {Refresh} refresh */
export function invitationPanel({ shareRoot }, { id, invitation, approval }, refresh) {
  const replace = async () => {
    if (await confirmed(REPLACE)) await send("POST", `clubs/${id}/invitation`).then(refresh);
  };
  const effect = approval ? "can ask to join, and you admit them" : "joins at once";
  return panel(
    "Invite people",
    linkToShare(`${shareRoot}clubs/join/${invitation}`, "Invitation link"),
    h(
      "div",
      { class: "spread wrap" },
      note(`Anyone with the link ${effect}.`),
      button("Replace the link", replace, { class: "link" }),
    ),
  );
}
