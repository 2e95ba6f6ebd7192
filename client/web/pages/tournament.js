/** This page shows one tournament, live. With `?view=projector` it is for a room to read. */

import { reportButton } from "../moderation/report-button.js";
import { bracketPanel } from "../tournaments/bracket.js";
import { entryControls, tournamentBanner } from "../tournaments/head.js";
import { followTournament } from "../tournaments/live.js";
import { organiserPanel } from "../tournaments/organiser.js";
import { scanToEnter, sharingPanel } from "../tournaments/sharing.js";
import { entrantsPanel, podium, roundsPanel, standingsTable } from "../tournaments/standings.js";
import { clubStrikes } from "../tournaments/strikes.js";
import { rulesOf } from "../tournaments/words.js";
import { iconLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { asRow, personLink } from "../ui/people.js";

/** @styles "../styles/tournaments.css" */

/** @import { App } from "../app/app.js" */
/** @import { LiveTournament } from "../tournaments/live.js" */

const PAGE_TURN_MS = 10_000;

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params: { id }, query, signal }) {
  const live = await followTournament(app, id, signal);
  const build = query.get("view") === "projector" ? projectorView : ordinaryView;
  return { title: isolated(live.data.name), content: await build(app, live, signal) };
}

/** @param {App} app @param {LiveTournament} live @param {AbortSignal} signal */
async function ordinaryView(app, live, signal) {
  announceOwnRace(app, live, signal);
  const { organiser } = live.data;
  const rules = panel(
    "Rules",
    h(
      "ul",
      { class: "rules-list" },
      rulesOf(live.data).map((sentence) => h("li", {}, sentence)),
    ),
    h("div", { class: "row" }, note("Organised by"), personLink(asRow(organiser), app.identity.id)),
  );
  return h(
    "div",
    { class: "page tournament" },
    tournamentBanner(app, live, signal, entryControls(app, live)),
    organiser.id === app.identity.id && organiserPanel(live),
    podium(live),
    play(app, live),
    await clubStrikes(app, live, signal),
    h("div", { class: "columns" }, sharingPanel(app, live), rules),
    reporting(app, live),
  );
}

/** @param {App} app @param {LiveTournament} live */
function reporting(app, live) {
  const isOwn = live.data.organiser.id === app.identity.id;
  return live.part(
    ({ id, name, standings }) => ({
      id,
      name,
      entrants: standings.map(({ player, name }) => ({ player, name })),
    }),
    ({ id, name, entrants }) =>
      reportButton(app, entrants, isOwn ? undefined : { kind: "tournament", id, name }),
  );
}

/** @param {App} app @param {LiveTournament} live @param {AbortSignal} signal */
function projectorView(app, live, signal) {
  const { id } = live.data;
  const invitation = live.part(
    ({ status }) => status === "open",
    (isOpen) => isOpen && scanToEnter(app, id),
  );
  const leave = iconLink("close", "Leave the projector’s view", `tournaments/${id}`);
  const head = tournamentBanner(app, live, signal, leave);
  const timer = setInterval(() => turnPage(head), PAGE_TURN_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h(
    "div",
    { class: "page tournament projected" },
    head,
    invitation,
    podium(live),
    play(app, live),
  );
}

/** Scrolls on by a screen, since nobody is there to do it. @param {HTMLElement} head */
function turnPage(head) {
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  scrollTo(0, isAtEnd ? 0 : scrollY + 0.85 * (innerHeight - head.offsetHeight));
}

/** Returns the entrants, and from the start the table or bracket. @param {App} app @param {LiveTournament} live */
function play(app, live) {
  return live.part(
    ({ round, schedule }) => round > 0 && schedule.length > 0,
    (hasStarted) => {
      if (!hasStarted) return entrantsPanel(app, live);
      const table = standingsTable(app, live);
      if (live.data.format === "league")
        return h("div", { class: "league" }, panel("Table", table), roundsPanel(app, live));
      const places = h("details", { class: "panel" }, h("summary", {}, "All players"), table);
      return [bracketPanel(app, live), places];
    },
  );
}

/**
 * Tells `next-race.js` when this page learns of the player's race, which it may do first.
 * @param {App} app @param {LiveTournament} live @param {AbortSignal} signal
 */
function announceOwnRace(app, live, signal) {
  /** @type {string | null | undefined} */
  let known = null;
  const check = () => {
    if (live.data.your_race !== known) app.dispatchEvent(new Event("tournament"));
    known = live.data.your_race;
  };
  live.addEventListener("change", check, { signal });
  check();
}
