/** After one's own game, or after everyone's. It fills in as the others finish. */

import { get } from "../app/api.js";
import { practise } from "../app/new-race.js";
import { dailyFigures, dailyShare } from "../daily/result.js";
import { button } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { fairPlayNotice } from "../ui/fair-play.js";
import { counted, isolated, ordinal } from "../ui/format.js";
import {
  banner,
  dataTable,
  illustrated,
  linkButton,
  note,
  panel,
  placeBadge,
} from "../ui/layout.js";
import { briefOutcome, outcome } from "../ui/outcome.js";
import { personLink } from "../ui/people.js";
import { scoreChart } from "./chart.js";
import { fetched } from "./fetched.js";
import { analysisPanel } from "./help.js";
import { lanes } from "./lanes.js";
import { seriesPanel } from "./series.js";
import { terms } from "./terms.js";
import { whatNext } from "./what-next.js";

/** @import { Daily, Standing } from "../app/types.js" */
/** @import { Room, Stage } from "./room.js" */

/** @type {Stage} */
export function results(room, signal) {
  const isOpen = () => room.race.status === "finished" && room.race.deal !== null;
  const isLost = () => room.mine && room.mine.state !== "won" && room.mine.moves > 0;
  const title = h("span", { role: "status" });
  const summary = h("p", { class: "lead" });
  const placeCard = h("span", { class: "count-card place-card", "aria-hidden": "true" });
  const [extras, notice, standings, analysis, proof] = [slot(), slot(), slot(), slot(), slot()];
  const showAnalysis = region(analysis, (offered) => !!offered && analysisPanel(room));
  const showExtras = region(extras, (open) => !!open && openDealActions(room));
  const showNotice = region(notice, fairPlayNotice);
  const showProof = region(proof, () => dealProof(room));
  const showStandings = region(standings, (finished) => {
    if (room.solo) return null;
    return finished
      ? panel("Standings", finalTable(room))
      : panel("Still racing", lanes(room, signal));
  });
  room.follow(signal, () => {
    setText(title, headline(room));
    setText(summary, ownResult(room));
    setText(placeCard, room.mine?.place && !room.solo ? ordinal(room.mine.place) : "");
    showExtras(isOpen());
    showNotice(room.mine?.held);
    showAnalysis(isOpen() && isLost());
    showProof(room.race.deal);
    showStandings(room.race.status === "finished");
  });

  const chart = async () =>
    panel(
      "Cards home over time",
      scoreChart(await get(`races/${room.race.code}/replay`), room.game, room.you),
    );
  const actions = h("div", { class: "row" }, whatNext(room, signal), extras);
  const head = banner(`${room.game.name} · ${terms(room.race)}`, title, summary, actions);
  return h(
    "div",
    { class: room.role === "watcher" && !room.mine ? "page projected" : "page" },
    illustrated(head, placeCard),
    notice,
    h(
      "div",
      { class: "columns" },
      standings,
      fetched(
        room,
        signal,
        () => room.race.daily && room.mine && room.race.status,
        () => dailyPanel(room),
      ),
      fetched(room, signal, isOpen, chart),
      seriesPanel(room, signal),
    ),
    analysis,
    proof,
  );
}

/** A place for a part that comes and goes, which takes no room of its own. */
function slot() {
  return h("div", { class: "contents" });
}

/** @param {Room} room */
function headline({ race, mine, solo }) {
  const winners = race.standings.filter(({ place, moves }) => place === 1 && moves > 0);
  const ending = mine?.state === "timed_out" ? "Time is up" : "You resigned";
  if (solo && mine) return mine.state === "won" ? "Solved!" : ending;
  if (solo) return `${isolated(race.standings[0].name)}’s game`;
  if (mine && winners.includes(mine)) return winners.length > 1 ? "You share the win" : "You win!";
  if (mine && !mine.place) return ending;
  if (winners.length === 1) return `${isolated(winners[0].name)} wins`;
  return winners.length ? "It’s a tie" : "Nobody made a move";
}

/** @param {Room} room */
function ownResult({ race, mine, game, solo }) {
  const standing = mine ?? race.standings[0];
  if (!standing) return "";
  const parts = [
    mine?.place && !solo && `${ordinal(mine.place)} of ${race.standings.length}`,
    outcome(standing, game),
    standing.moves > 0 && counted(standing.moves, "move"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Room} room */
function openDealActions({ app, race }) {
  const again = () => practise(app, { game: race.game, deal: race.deal });
  return [
    linkButton(`r/${race.code}/replay`, "Watch the replay"),
    button("Practise this deal", again),
  ];
}

/** @param {Room} room */
function finalTable({ race, game, you }) {
  /** @type {import("../ui/layout.js").Column<Standing>[]} */
  const columns = [
    { title: "Place", cell: ({ place }) => placeBadge(place) },
    { title: "Player", cell: (standing) => personLink(standing, you), kind: "main" },
    { title: "Result", cell: (standing) => briefOutcome(standing, game) },
    { title: "Moves", cell: ({ moves }) => moves, kind: "minor" },
  ];
  return dataTable(columns, race.standings, ({ player }) => player === you);
}

/** @param {Room} room */
async function dailyPanel({ app, race }) {
  /** @type {Daily} */
  const daily = await get(`daily/${race.game}`);
  if (daily.attempt?.code !== race.code) return null;
  return panel("Share your result", dailyFigures(daily), dailyShare(app, daily));
}

/** @param {Room} room */
function dealProof({ race: { deal, commitment, game } }) {
  if (!deal)
    return note("The replay and the analysis open once nobody can play this deal for a result.");
  if (!commitment) return null;
  return h(
    "details",
    { class: "panel proof" },
    h("summary", {}, "Check that the deal was fair"),
    h("p", {}, "Before the first move the server committed to ", h("code", {}, commitment), "."),
    h(
      "p",
      {},
      "That is the SHA-256 of ",
      h("code", {}, `${game}:${deal.seed}`),
      ", this game and its seed.",
    ),
  );
}
