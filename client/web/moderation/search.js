/** This view finds anything that a moderator can act on, whether or not it was reported. */

import { get, send, withQuery } from "../app/api.js";
import { button, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { toast } from "../ui/toast.js";
import { CaseCard } from "./case-card.js";

/** @type {import("./console.js").View} */
export async function searchView(app, { query }) {
  const value = query.get("text");
  const input = h("input", { type: "search", dir: "auto", required: true, value });
  const found = h("div", { class: "contents" });
  const status = h("p", { class: "muted", role: "status" });
  const search = async () => {
    const text = input.value.trim();
    const { cases } = await get("moderation/search", { text });
    history.replaceState(null, "", withQuery("moderation/find", { text }));
    status.textContent = cases.length ? `${cases.length} found.` : "Nothing was found.";
    fill(
      found,
      cases.map((each) => {
        const { element } = new CaseCard(app, each);
        const canAdmit = app.identity.site.private && each.kind === "player" && !each.moderator;
        if (canAdmit) element.append(admissionButtons(each.id));
        return element;
      }),
    );
  };
  const box = form(
    { class: "panel stack search", role: "search" },
    search,
    h(
      "div",
      { class: "row fields" },
      field("Name, id or link", input),
      h("button", { class: "primary" }, "Find"),
    ),
    note("Part of a player’s name will do. A link also finds a race, a club or a tournament."),
    status,
  );
  if (value) await search();
  return [box, found];
}

/** Each button undoes the other, and does nothing twice. @param {string} id */
function admissionButtons(id) {
  /** @param {string} label @param {"PUT" | "DELETE"} method @param {string} outcome */
  const setter = (label, method, outcome) =>
    button(
      label,
      () => send(method, "moderation/admissions/{id}", { id }).then(() => toast(outcome)),
      { class: "link small" },
    );
  return h(
    "div",
    { class: "row" },
    setter("Admit to the site", "PUT", "They are admitted."),
    setter("Withdraw admission", "DELETE", "They are not admitted any more."),
  );
}
