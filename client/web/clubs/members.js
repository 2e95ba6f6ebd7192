/** This module shows a club's members, the people waiting to join, and the invitation. */

import { send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { note, panel } from "../ui/layout.js";
import { disambiguated, personLink, removeButton, spokenName } from "../ui/people.js";
import { linkToShare } from "../ui/share.js";

/** @import { App } from "../app/app.js" */
/** @import { Club, Member } from "../types.js" */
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
    send(method, "clubs/{id}/members/{member}", { id: club.id, member: player }).then(refresh);
  /** @param {Member} member */
  const remove = async (member) => {
    const wayBack = club.approval ? "" : " Replace the invitation too, or it lets them back in.";
    const text = `They are told, and drop off the club’s boards and unfinished events.${wayBack}`;
    const question = { title: `Remove ${spokenName(member)}?`, text, yes: "Remove", no: "Keep" };
    if (await confirmed(question)) await change("DELETE", member);
  };
  // Someone who asks to join may bear a member's name, so the two lists are compared as one.
  const everyone = disambiguated([...club.pending, ...club.members]);
  const pending = everyone.slice(0, club.pending.length).map((member) =>
    h(
      "li",
      { class: "pending" },
      personLink(member, identity.id),
      button("Admit", () => change("PUT", member), {
        class: "small primary",
        "aria-label": `Admit ${spokenName(member)}`,
      }),
      removeButton("Decline", member, () => change("DELETE", member)),
    ),
  );
  const members = everyone
    .slice(club.pending.length)
    .map((member) =>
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

/**
 * @param {App} app
 * @param {Pick<Club, "id" | "invitation" | "approval">} club
 * @param {Refresh} refresh
 */
export function invitationPanel({ shareRoot }, { id, invitation, approval }, refresh) {
  const replace = async () => {
    if (await confirmed(REPLACE)) await send("POST", "clubs/{id}/invitation", { id }).then(refresh);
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
