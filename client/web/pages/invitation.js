/** This page shows a club's invitation. Opening it does not yet ask to join. */

import { get, send, withQuery } from "../app/api.js";
import { nameInput } from "../app/profile.js";
import { loadRemovals, removalText } from "../clubs/removals.js";
import { reportButton } from "../moderation/report-button.js";
import { field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, isolated } from "../ui/format.js";
import { banner, note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { toast } from "../ui/toast.js";

/** @import { ClubSummary } from "../types.js" */

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { params: { code }, signal }) {
  const { identity, router } = app;
  const club = await get("invitations/{code}", { code });
  /** @param {ClubSummary} joined */
  const proceed = async ({ id, role }) => {
    await router.go(role === "pending" ? "clubs" : `clubs/${id}`, { replace: true });
    if (role === "pending") toast("You have asked to join. The organiser will decide.");
    return null;
  };
  signal.throwIfAborted();
  if (club.role) return proceed(club);

  const removal = (await loadRemovals(app)).find((each) => each.club === club.id);
  const lead = removal
    ? `${removalText(removal)} You can ask again.`
    : "You are invited to share its daily boards and its events.";
  const name = nameInput(identity);
  const ask = async () => {
    await identity.signIn(identity.claimed ? undefined : name.value);
    await proceed(await send("POST", "memberships", {}, { invitation: decodeURIComponent(code) }));
  };
  const controls = [
    !identity.claimed && field("Your name", name),
    h("button", { class: "primary" }, "Ask to join"),
  ];
  const signIn = h("a", { href: withQuery("sign-in", { next: `clubs/join/${code}` }) }, "Sign in");
  const head = banner(
    `Club · ${counted(club.size, "member")}`,
    nameText(club.name),
    h("p", { class: "lead" }, lead),
    form({}, ask, h("div", { class: "row fields" }, controls)),
    !identity.claimed && note("Have an account? ", signIn),
  );
  const report = reportButton(app, [], { kind: "club", id: code, name: club.name });
  return { title: isolated(club.name), content: h("div", { class: "page narrow" }, head, report) };
}
