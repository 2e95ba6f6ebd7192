/**
 * This page is a stream overlay. It has a transparent ground, and runs without the app around it,
 * so it needs no cookie.
 */

import { get } from "../app/api.js";
import { fill, h, region } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { readOverlayAddress } from "../watch/overlay-address.js";
import { raceParts } from "../watch/overlay-race.js";
import { OverlaySession } from "../watch/overlay-session.js";
import { tournamentPanel } from "../watch/overlay-tournament.js";

/** @styles "../styles/watch.css" */
/** @styles "../styles/overlay.css" */

/** @import { OverlayTournament } from "../types.js" */

export async function start() {
  const { games } = await get("games");
  const options = readOverlayAddress(location);
  const session = new OverlaySession(options.key);
  const [bar, standings, tournament, boards, status] = Array.from({ length: 5 }, () =>
    h("div", { class: "contents" }),
  );

  let showing = new AbortController();
  const showRace = region(boards, () => {
    showing.abort();
    showing = new AbortController();
    const { race, connection } = session;
    const game = games.find(({ id }) => id === race?.game);
    const parts =
      race && game && connection !== "closed"
        ? raceParts(session, race, game, options.boards, showing.signal)
        : null;
    fill(bar, options.clock && parts?.bar);
    fill(standings, options.standings && parts?.standings);
    return parts?.boards;
  });
  const showTournament = region(
    tournament,
    (/** @type {OverlayTournament | null} */ shown) => shown && tournamentPanel(shown),
  );
  const showStatus = region(
    status,
    (/** @type {string} */ text) =>
      text && h("p", { class: "overlay-panel overlay-status", role: "status" }, text),
  );
  session.addEventListener("change", () => {
    const isClosed = session.connection === "closed";
    showRace([session.joins, isClosed]);
    showTournament(options.standings && !isClosed ? session.tournament : null);
    showStatus(statusOf(session));
  });

  addEventListener("hashchange", () => location.reload());
  document.title = `Stream overlay · ${document.title}`;
  const side = h("div", { class: "overlay-side" }, standings, tournament, status);
  const body = h("div", { class: "overlay-body" }, side, boards);
  fill(document.body, h("main", { class: "overlay brand-surface" }, bar, body));
}

/** @param {OverlaySession} session */
function statusOf({ connection, refusal, joins, race, tournament }) {
  if (connection === "closed") return sentence(refusal);
  if (connection === "reconnecting") return "Reconnecting…";
  return joins && !race && !tournament ? "There is no race to show." : "";
}
