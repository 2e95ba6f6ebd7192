/** This module shows a tournament's players: the entrants, the table and the podium. */

import { h } from "../ui/dom.js";
import { counted, ordinal } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { avatar, disambiguated, nameText, personLink, rankingTable } from "../ui/people.js";
import { removal } from "./organiser.js";
import { raceLink } from "./race-link.js";
import { standingNote } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { PodiumPlace, Tournament, TournamentStanding } from "../types.js" */
/** @import { Column } from "../ui/layout.js" */
/** @import { LiveTournament } from "./live.js" */

const MAX_ROUND_COLUMNS = 6;

/** @param {App} app @param {LiveTournament} live */
export function entrantsPanel({ identity }, live) {
  return live.part(
    ({ standings, status }) => ({ entrants: standings.filter(({ left }) => !left), status }),
    ({ entrants, status }) => {
      const items = disambiguated(entrants).map((who) =>
        h("li", {}, personLink(who, identity.id), removal(live, who, identity.id)),
      );
      if (items.length > 0) return panel("Players", h("ul", { class: "entrants" }, items));
      return status === "open" && panel("Players", note("Nobody has entered yet."));
    },
  );
}

/** @param {App} app @param {LiveTournament} live */
export function standingsTable({ identity }, live) {
  return live.part(
    ({ standings, status }) => ({ standings, status }),
    ({ standings }) => {
      const rows = standings.map((each) => ({ ...each, note: standingNote(each) }));
      const columns = live.data.format === "league" ? leagueColumns(live.data) : KNOCKOUT_COLUMNS;
      /** @type {Column<TournamentStanding>} */
      const remove = { title: "Remove", cell: (who) => removal(live, who, identity.id) };
      const canRemove = standings.some(remove.cell);
      return rankingTable(rows, identity.id, canRemove ? [...columns, remove] : columns);
    },
  );
}

/** @type {Column<TournamentStanding>[]} */
const KNOCKOUT_COLUMNS = [
  { title: "Seed", cell: ({ seed }) => seed },
  { title: "Races won", cell: ({ wins }) => wins, kind: "minor" },
  { title: "Ties won", cell: ({ points }) => points, kind: "minor" },
];

/** @param {Tournament} tournament @returns {Column<TournamentStanding>[]} */
function leagueColumns({ schedule, round }) {
  /** @type {Column<TournamentStanding>[]} */
  const rounds = schedule.slice(0, round).map(({ number }) => ({
    title: `R${number}`,
    kind: "minor",
    cell: ({ scores }) => {
      const score = scores[number - 1];
      if (!score) return "–";
      const title = `${ordinal(score.place)}${score.held ? ", held" : ""}`;
      return h("span", { title, "data-won": score.place === 1 }, score.points);
    },
  }));
  return [
    ...rounds.slice(-MAX_ROUND_COLUMNS),
    { title: "Wins", cell: ({ wins }) => wins, kind: "minor" },
    { title: "Points", cell: ({ points }) => h("b", {}, points) },
  ];
}

/** Lists a league's rounds, with their winners. @param {App} app @param {LiveTournament} live */
export function roundsPanel(app, live) {
  return live.part(
    ({ schedule, standings }) =>
      schedule.map((round) => ({
        ...round,
        winner: standings.find(({ player }) => player === round.race?.winner)?.name,
      })),
    (rounds) => {
      const items = rounds.map(({ number, game, race, winner }) => {
        const title = h("b", {}, `${number}. ${app.game(game).name}`);
        const outcome = winner
          ? ["Won by ", nameText(winner)]
          : race?.state === "expired" && "Nobody came";
        const words = h("p", {}, title, outcome && h("small", {}, outcome));
        return h("li", {}, words, race && h("p", {}, raceLink(race)));
      });
      return panel("Rounds", h("ol", { class: "history" }, items));
    },
  );
}

/** @param {LiveTournament} live */
export function podium(live) {
  return live.part(
    ({ podium, standings, status }) => ({
      places: podium,
      held: status === "finished" ? standings.filter(({ held }) => held).length : 0,
    }),
    ({ places, held }) =>
      places.length + held > 0 &&
      panel(
        "Podium",
        places.length > 0 && h("ol", { class: "cup-podium" }, steps(places)),
        held > 0 && note(`A held win keeps ${counted(held, "player")} off it until released.`),
      ),
  );
}

/** Players who share a place share its step. @param {PodiumPlace[]} places */
function steps(places) {
  return [...new Set(places.map(({ place }) => place))].map((step) => {
    const people = places
      .filter(({ place }) => place === step)
      .map(({ player, name }) =>
        h("a", { href: `players/${player}` }, avatar(name), nameText(name)),
      );
    return h("li", { "data-place": step }, people, h("b", {}, ordinal(step)));
  });
}
