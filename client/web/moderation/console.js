/** The console is the frame around the moderators' views. */

import { get } from "../app/api.js";
import { tabs } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { blocklistView } from "./blocklist.js";
import { healthView } from "./health.js";
import { invitationsView } from "./invitations.js";
import { logView } from "./log.js";
import { queueView } from "./queue.js";
import { searchView } from "./search.js";

/** @styles "../styles/moderation.css" */

/** @import { App } from "../app/app.js" */
/** @import { PageContext } from "../app/router.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * A view is given the size of the queue, and a function that shows a newer one.
 * @typedef {PageContext & {waiting: number, showWaiting(total: number): void}} ViewContext
 * @typedef {(app: App, context: ViewContext) => Promise<Child | Child[]>} View
 */

/** @type {{id?: string, label: string, build: View}[]} */
const VIEWS = [
  { label: "Health", build: healthView },
  { id: "queue", label: "Queue", build: queueView },
  { id: "find", label: "Find", build: searchView },
  { id: "log", label: "Log", build: logView },
  { id: "blocklist", label: "Blocklist", build: blocklistView },
  { id: "invitations", label: "Invitations", build: invitationsView },
];

/** @param {App} app @param {PageContext} context */
export async function renderConsole(app, context) {
  const view = VIEWS.find(({ id }) => id === context.params.view) ?? VIEWS[0];
  const links = VIEWS.map((each) => ({
    href: each.id ? `moderation/${each.id}` : "moderation",
    label: each.label,
    current: each === view,
  }));
  const menu = tabs("Moderation", links);
  const badge = h("span", { class: "waiting-badge" });
  menu.querySelector("[href$=queue]")?.append(" ", badge);
  /** @param {number} total */
  const showWaiting = (total) => {
    setText(badge, total.toLocaleString());
    badge.hidden = total === 0;
  };
  const { total } = await get("moderation/queue", { limit: 1 });
  showWaiting(total);
  const body = await view.build(app, { ...context, waiting: total, showWaiting });
  const content = h("div", { class: "page console" }, h("h1", {}, "Moderation"), menu, body);
  return { title: `${view.label} · Moderation`, content };
}
