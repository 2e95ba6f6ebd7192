/** This view makes and revokes invitations to a private site, and shows who came by each. */

import { get, send } from "../app/api.js";
import { button, field, form, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { localDay } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { keyedRows } from "../ui/live-list.js";
import { nameText } from "../ui/people.js";
import { linkToShare } from "../ui/share.js";
import { admissionButton } from "./admission.js";
import { playerLink } from "./case-facts.js";

/** @import { SiteInvitation } from "../types.js" */

const PAGE = 50;
const STATUSES = { open: "Open", expired: "Expired", used_up: "Used up", revoked: "Revoked" };
/** @type {[string, string][]} */
const USES = [
  ["1", "One person"],
  ["10", "10 people"],
  ["40", "40 people"],
  ["500", "500 people"],
  ["", "Any number"],
];
/** @type {[string, string][]} */
const DAYS = [
  ["1", "A day"],
  ["7", "A week"],
  ["30", "30 days"],
  ["365", "A year"],
  ["", "Until revoked"],
];

/** @type {import("./console.js").View} */
export async function invitationsView(app) {
  const list = h("ol", { class: "entries" });
  const empty = note("There are none yet.");
  const showRows = keyedRows(
    list,
    (/** @type {SiteInvitation} */ { id }) => id,
    (invitation) => entry(invitation, load),
  );
  const offsets = [0];
  const more = button("Show more", () => {
    offsets.push(offsets.length * PAGE);
    return load();
  });
  async function load() {
    const pages = await Promise.all(
      offsets.map((offset) => get("moderation/invitations", { limit: PAGE, offset })),
    );
    showRows(pages.flatMap(({ invitations }) => invitations));
    empty.hidden = pages[0].invitations.length > 0;
    more.hidden = !pages.at(-1)?.more;
    return pages[0];
  }
  const isPrivate = (await load()).private;
  const state = isPrivate
    ? "This site is private: only those with an invitation can play or see anything."
    : "This site is public, so nobody needs an invitation until its host makes it private.";
  return [
    panel("Invite someone", note(state), invitationForm(app, load)),
    panel("Invitations", empty, list, more),
  ];
}

/** @param {import("../app/app.js").App} app @param {() => unknown} made */
function invitationForm(app, made) {
  const about = h("input", { dir: "auto", placeholder: "Who it is for" });
  const [uses, days] = [select(USES, "1"), select(DAYS, "7")];
  const link = h("div", { class: "notice stack", hidden: true });
  const invite = async () => {
    const limits = { max_uses: Number(uses.value) || null, days: Number(days.value) || null };
    const { code } = await send(
      "POST",
      "moderation/invitations",
      {},
      { note: about.value, ...limits },
    );
    const url = new URL(`invite#${code}`, app.shareRoot).href;
    fill(link, h("b", {}, "Copy it now: it is shown only once."), linkToShare(url, "The new link"));
    link.hidden = false;
    link.querySelector("input")?.focus();
    about.value = "";
    await made();
  };
  const fields = [field("Note", about), field("Admits", uses), field("Lasts", days)];
  const submit = h("button", { class: "primary" }, "Make a link");
  return [form({}, invite, h("div", { class: "row fields" }, fields, submit)), link];
}

/** @param {SiteInvitation} invitation @param {() => unknown} changed */
function entry({ id, note, maker, created_at, expires_at, max_uses, uses, status }, changed) {
  const revoke = () => send("DELETE", "moderation/invitations/{id}", { id }).then(changed);
  const facts = [
    `Used by ${uses}${max_uses ? ` of ${max_uses}` : ""}`,
    status === "open" && expires_at && ` · until ${localDay(expires_at)}`,
    " · made by ",
    maker ? playerLink(maker) : "the host",
    ` on ${localDay(created_at)}`,
  ];
  const title = h("b", {}, note ? nameText(note) : "No note");
  return [
    h("div", {}, h("p", {}, title), h("small", {}, facts)),
    status === "open" ? button("Revoke", revoke) : h("span", { class: "tag" }, STATUSES[status]),
    uses > 0 && invitedPlayers(id),
  ];
}

/** Returns a button that gives way to the list of those who came. @param {string} id */
function invitedPlayers(id) {
  const show = async () => {
    const { players } = await get("moderation/invitations/{id}/players", { id });
    const rows = players.map((who) =>
      h("li", {}, h("div", {}, playerLink(who)), admissionButton(who.id, who.admitted)),
    );
    open.replaceWith(h("ul", { class: "entries" }, rows));
  };
  const open = button("Who came by it", show, { class: "link small" });
  return h("div", { class: "below" }, open);
}
