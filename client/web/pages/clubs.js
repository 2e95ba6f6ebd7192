/** This page lists the person's clubs, and lets them start or join another. */

import { get, send } from "../app/api.js";
import { cleanCode, findPage } from "../app/input.js";
import { Poller } from "../app/poller.js";
import { loadRemovals, removalText } from "../clubs/removals.js";
import { approvalBox, nameField } from "../clubs/settings.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { banner, panel } from "../ui/layout.js";
import { avatar, nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { ClubRemoval, ClubSummary } from "../types.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { signal }) {
  const loadClubs = async () => (app.identity.id ? (await get("clubs")).clubs : []);
  const load = () => Promise.all([loadClubs(), loadRemovals(app)]);
  const poller = new Poller(app.router, await load(), load, signal);
  /** @param {ClubSummary} club */
  const withdraw = async (club) => {
    await send("DELETE", "clubs/{id}/members/{member}", {
      id: club.id,
      member: `${app.identity.id}`,
    });
    await poller.refresh();
  };
  /** @param {ClubRemoval} removal */
  const dismiss = async ({ club }) => {
    await send("DELETE", "me/club-removals/{id}", { id: club });
    await poller.refresh();
  };
  const notices = poller.part(
    ([, removals]) => removals,
    (removals) => removals.map((removal) => removalNotice(removal, () => dismiss(removal))),
  );
  notices.setAttribute("aria-live", "polite");
  const mine = poller.part(
    ([clubs]) => clubs,
    (clubs) => {
      const tiles = clubs.map((club) => tile(club, () => withdraw(club)));
      return tiles.length > 0 && h("div", { class: "tiles" }, tiles);
    },
  );
  const pitch = "Your own daily boards and events, for a family, a class or an office.";
  const content = h(
    "div",
    { class: "page" },
    banner("Among people you know", "Clubs", h("p", { class: "lead" }, pitch)),
    notices,
    mine,
    h("div", { class: "columns" }, creationPanel(app), joinPanel(app)),
  );
  return { title: "Clubs", content };
}

/** @param {ClubRemoval} removal @param {() => unknown} dismiss */
function removalNotice(removal, dismiss) {
  const close = button("Dismiss", dismiss, { class: "small" });
  return h("div", { class: "notice spread removal" }, h("p", {}, removalText(removal)), close);
}

/** @param {ClubSummary} club @param {() => unknown} withdraw */
function tile({ id, name, size, role }, withdraw) {
  const members = counted(size, "member") + (role === "organiser" ? " · You organise it" : "");
  const status = role === "pending" ? "Waiting to be admitted" : members;
  const parts = [avatar(name), h("span", {}, h("b", {}, nameText(name)), h("small", {}, status))];
  if (role !== "pending") return h("a", { class: "tile club-tile", href: `clubs/${id}` }, parts);
  const cancel = button("Withdraw", withdraw, { class: "small" });
  return h("div", { class: "tile club-tile" }, parts, cancel);
}

/** @param {App} app */
function creationPanel({ identity, router }) {
  const [name, approval] = [nameField("Club name"), approvalBox(true)];
  const create = async () => {
    await identity.signIn();
    const club = { name: name.input.value, approval: approval.input.checked };
    await router.go(`clubs/${(await send("POST", "clubs", {}, club)).id}`);
  };
  const submit = h("button", { class: "primary" }, "Create the club");
  return panel(
    "Start a club",
    form({ class: "stack" }, create, name.label, approval.label, submit),
  );
}

/** @param {App} app */
function joinPanel({ router }) {
  const input = h("input", { required: true, autocomplete: "off", spellcheck: "false" });
  const find = async () => {
    const page = findPage(input.value);
    if (page && !page.startsWith("clubs/join/")) return router.go(page);
    const code = cleanCode(input.value);
    if (!code) throw new Error("An invitation is a link, or a code of letters and digits.");
    await get("invitations/{code}", { code });
    await router.go(`clubs/join/${code}`);
  };
  const fields = [field("Invitation code or link", input), h("button", {}, "Find the club")];
  return panel("Invited to one?", form({ class: "stack" }, find, fields));
}
