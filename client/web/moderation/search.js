/** This view finds anything that a moderator can act on, whether or not it was reported. */

import { get, withQuery } from "../app/api.js";
import { field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { admissionButton } from "./admission.js";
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
        if (canAdmit) element.append(h("div", {}, admissionButton(each.id, each.admitted)));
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
