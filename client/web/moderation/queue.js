/** This view shows the reports and the results that await a decision. */

import { get, ignoreRequestFailure } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { note, panel } from "../ui/layout.js";
import { CaseCard } from "./case-card.js";

const PAGE = 20;

/**
 * A card stays in its place once it is decided, and new ones go last, so that no other case slides
 * under a moderator's finger.
 * @type {import("./console.js").View}
 */
export async function queueView(app, { signal, showWaiting }) {
  const offsets = [0];
  const load = async () => {
    const pages = await Promise.all(
      offsets.map((offset) => get("moderation/queue", { limit: PAGE, offset })),
    );
    return { total: pages[0].total, cases: pages.flatMap(({ cases }) => cases) };
  };
  const poller = new Poller(app.router, await load(), load, signal);
  const refresh = () => poller.refresh().catch(ignoreRequestFailure);
  const list = h("div", { class: "contents" });
  const empty = panel("Nothing is waiting", note("Reports and held results appear here."));
  const more = button("Show more", () => {
    offsets.push(offsets.length * PAGE);
    return poller.refresh();
  });
  /** @type {Map<string, CaseCard>} */
  const cards = new Map();
  /** @type {string[]} */
  let waiting = [];

  function show() {
    const { total, cases } = poller.data;
    const keys = cases.map(({ key }) => key);
    for (const key of waiting) if (!keys.includes(key)) cards.get(key)?.leaveQueue();
    waiting = keys;
    for (const each of cases) {
      const card = cards.get(each.key) ?? new CaseCard(app, each, refresh);
      if (!cards.has(each.key)) list.append(card.element);
      cards.set(each.key, card);
      card.enterQueue(each);
    }
    showWaiting(total);
    empty.hidden = total > 0;
    more.hidden = total <= offsets.length * PAGE;
  }
  poller.addEventListener("change", show);
  show();
  return [list, empty, more];
}
