import { get } from "../app/api.js";
import { reportButton } from "../moderation/report-button.js";
import { h, region } from "../ui/dom.js";
import { linkButton } from "../ui/layout.js";
import { asRow } from "../ui/people.js";
import { blockButton, challengeButton, followButton } from "./actions.js";
import { presence } from "./rows.js";

/** @import { App } from "../app/app.js" */
/** @import { Person } from "../types.js" */

/**
 * Shows on a player's page whether they are online, and what the viewer can do about them.
 * @param {App} app @param {string} id @param {AbortSignal} signal
 */
export async function relationRow(app, id, signal) {
  if (id === app.identity.id) return null;
  const element = h("div", { class: "row relation" });
  const build = region(element, (/** @type {Person} */ person) => [
    !person.blocked && challengeButton(app, person),
    !person.blocked && followButton(app, person, show),
    blockButton(app, person, show),
    app.identity.player?.moderator
      ? linkButton(`moderation/find?text=${id}`, "Moderate", "link")
      : reportButton(app, [asRow(person)]),
    (person.online || person.blocked) && h("span", { class: "muted" }, presence(person)),
  ]);
  /** @param {Person} person */
  function show(person) {
    const focused = [...element.children].findIndex((each) => each.matches(":focus"));
    build(person);
    const buttons = element.querySelectorAll("button");
    if (focused >= 0) (buttons[focused] ?? buttons[0]).focus();
  }
  const load = async () => show(await get("players/{id}/relation", { id }));
  app.updates.follow("friends", load, signal);
  await load();
  return element;
}
