/** This page shows a club's event, with its deals to play and its table of results. */

import { download, get, send } from "../app/api.js";
import { playEventDeal } from "../app/new-race.js";
import { Poller } from "../app/poller.js";
import { eventTiming } from "../clubs/events.js";
import { strikesPanel } from "../clubs/strikes.js";
import { reportButton } from "../moderation/report-button.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { duration, isolated } from "../ui/format.js";
import { banner, linkButton, note, panel } from "../ui/layout.js";
import { briefOutcome } from "../ui/outcome.js";
import { nameText, rankingTable } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Club, ClubEvent, EventDeal, EventEntry, EventResults } from "../types.js" */
/** @import { Column } from "../ui/layout.js" */

const MAX_DEAL_COLUMNS = 5;
const CLOSE = {
  title: "Close the event now?",
  text: "Nobody can start another deal. Games that are running may finish.",
  yes: "Close it",
  no: "Keep it open",
};
const DELETE = {
  title: "Delete this event?",
  text: "Its table goes for good. Players keep their own results.",
  yes: "Delete it",
  no: "Keep it",
};

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params: { id }, signal }) {
  const load = () => get("events/{id}/results", { id });
  const poller = new Poller(app.router, await load(), load, signal);
  const club = await get("clubs/{id}", { id: poller.data.event.club });
  const head = poller.part(
    ({ event }) => event,
    (event) => [eventBanner(app, club, event), dealsPanel(app, event)],
  );
  const table = poller.part(
    (results) => results,
    (results) => tablePanel(app, results),
  );
  const contest = {
    query: { event: poller.data.event.id },
    results: () => resultsOf(poller.data.entries),
    effect: "The result leaves the table, and those behind it move up.",
    refresh: () => poller.refresh(),
  };
  const strikes = await strikesPanel(app, club, contest, signal);
  const content = h("div", { class: "page" }, head, table, strikes);
  return { title: isolated(poller.data.event.name), content };
}

/** @param {App} app @param {Club} club @param {ClubEvent} event */
function eventBanner({ router }, club, event) {
  const close = async () => {
    if (!(await confirmed(CLOSE))) return;
    await send("POST", "events/{id}/close", { id: event.id });
    await router.show();
  };
  const erase = async () => {
    if (!(await confirmed(DELETE))) return;
    await send("DELETE", "events/{id}", { id: event.id });
    await router.go(`clubs/${club.id}`, { replace: true });
  };
  const controls = [
    event.status === "open" && button("Close now", close),
    button("Delete the event", erase, { class: "link" }),
  ];
  return banner(
    h("a", { href: `clubs/${club.id}` }, nameText(club.name)),
    nameText(event.name),
    h("p", { class: "lead" }, eventTiming(event)),
    club.role === "organiser" && h("div", { class: "row" }, controls),
  );
}

/** @param {App} app @param {ClubEvent} event */
function dealsPanel(app, event) {
  const tiles = event.deals.map((deal) =>
    h(
      "div",
      { class: "tile club-tile" },
      h("span", { class: "tile-card", "data-done": isPlayed(deal) }, h("b", {}, deal.number)),
      h("span", {}, h("b", {}, app.game(deal.game).name)),
      dealAction(app, event, deal),
    ),
  );
  const limits = `One attempt at each, of up to ${duration(event.time_limit)}. The clock starts when you see the cards.`;
  const scale = event.points?.length ? `Points by place: ${event.points.join(", ")}.` : "";
  return panel("Deals", h("div", { class: "tiles" }, tiles), note(`${limits} ${scale}`));
}

/** @param {EventDeal} deal */
function isPlayed({ attempt }) {
  return attempt?.status === "finished";
}

/** @param {App} app @param {ClubEvent} event @param {EventDeal} deal */
function dealAction(app, { id, status }, deal) {
  const { attempt, number } = deal;
  if (attempt && isPlayed(deal)) return linkButton(`r/${attempt.code}`, "Your result");
  if (attempt && attempt.status !== "lobby") {
    return linkButton(`r/${attempt.code}`, "Resume", "primary");
  }
  if (status !== "open") return h("small", {}, status === "upcoming" ? "Not open" : "Not played");
  const props = { class: "primary", "aria-label": `Play deal ${number}` };
  return button("Play", () => playEventDeal(app, id, number), props);
}

/** Lists each result of each player. @param {EventEntry[]} entries */
function resultsOf(entries) {
  return entries.flatMap(({ player, name, results }) =>
    results.flatMap((result, index) =>
      result ? { player, name, code: result.code, part: `deal ${index + 1}` } : [],
    ),
  );
}

/** @param {App} app @param {EventResults} results */
function tablePanel(app, { event, entries }) {
  if (entries.length === 0) return panel("Table", note("No results yet."));
  const brief = event.deals.length > MAX_DEAL_COLUMNS;
  /** @type {Column<EventEntry>[]} */
  const deals = event.deals.map(({ number, game }, index) => ({
    title: brief ? `${number}` : `Deal ${number}`,
    cell: ({ results }) => {
      const result = results[index];
      const text = result && (brief ? result.points : briefOutcome(result, app.game(game)));
      return [
        h("span", { class: "deal-number" }, `Deal ${number}`),
        result ? h("a", { href: `r/${result.code}/watch` }, text) : "–",
      ];
    },
  }));
  const table = rankingTable(entries, app.identity.id, [
    ...deals,
    { title: "Played", cell: ({ played }) => played, kind: "minor" },
    { title: "Points", cell: ({ points }) => h("b", {}, points.toLocaleString()) },
  ]);
  table.classList.toggle("brief", brief);
  const csv = () => download("events/{id}/results.csv", { id: event.id }, `${event.name}.csv`);
  return panel(
    "Table",
    h("div", { class: "event-table" }, table),
    h(
      "div",
      { class: "row end" },
      reportButton(app, resultsOf(entries)),
      button("Download CSV", csv),
    ),
  );
}
