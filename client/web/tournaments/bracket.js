/**
 * This module draws a knockout. Its last rounds make a tree, and each earlier one, too large for
 * that, is a grid. A phone shows one round at a time.
 */

import { field, select } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { note } from "../ui/layout.js";
import { disambiguated, namesakeTag, nameText } from "../ui/people.js";
import { raceLink } from "./race-link.js";
import { roundName } from "./round-names.js";
import { tieReason } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { Tie, Tournament, TournamentRound, TournamentStanding } from "../types.js" */
/** @import { LiveTournament } from "./live.js" */

/** @typedef {(tie: Tie) => HTMLElement} DrawTie */

const TREE_ROUNDS = 4;

/** @param {App} app @param {LiveTournament} live It has started. */
export function bracketPanel(app, live) {
  const { schedule } = live.data;
  const rounds = select(schedule.map(({ number }) => [`${number}`, roundName(live.data, number)]));
  const body = h("div", { class: "stack" });
  /** @type {(input: Pick<Tournament, "schedule" | "standings"> & {shown: number}) => void} */
  const show = region(body, ({ shown }) => bracket(app, live.data, shown));
  let current = 0;
  const update = () => {
    const { round, schedule, standings } = live.data;
    // The choice moves on with the tournament, unless the viewer has picked another round.
    if (Number(rounds.value) === current || !current) rounds.value = `${Math.max(1, round)}`;
    current = Math.max(1, round);
    show({ schedule, standings, shown: Number(rounds.value) });
  };
  rounds.addEventListener("change", update);
  live.addEventListener("change", update);
  update();
  const picker = schedule.length > 1 && field("Round", rounds);
  return h(
    "section",
    { class: "panel stack bracket", "data-whole": schedule.length <= TREE_ROUNDS },
    h("div", { class: "spread" }, h("h2", {}, "Bracket"), picker),
    body,
  );
}

/** @param {App} app @param {Tournament} tournament @param {number} shown */
function bracket(app, tournament, shown) {
  const you = app.identity.id;
  const players = new Map(disambiguated(tournament.standings).map((each) => [each.player, each]));
  /** @type {DrawTie} */
  const draw = (tie) => tieCard(tie, players, you);
  /** @param {TournamentRound} round */
  const title = ({ number, game }) =>
    h(
      "h3",
      {},
      roundName(tournament, number),
      new Set(tournament.games).size > 1 && h("small", {}, ` ${app.game(game).name}`),
    );
  const tree = tournament.schedule.slice(-TREE_ROUNDS);
  if (shown < tree[0].number) {
    const round = tournament.schedule[shown - 1];
    return [title(round), ...grid(round.ties, draw, you)];
  }
  const columns = tree.map((round) => {
    const ties = round.ties.map((tie) => h("li", {}, draw(tie)));
    return h("div", { "data-shown": round.number === shown }, title(round), h("ol", {}, ties));
  });
  return h("div", { class: "tree" }, columns);
}

/** The viewer's own tie comes first. @param {Tie[]} ties @param {DrawTie} draw @param {string | null} you */
function grid(ties, draw, you) {
  /** @param {Tie} tie */
  const isOwn = ({ players }) => you !== null && players.includes(you);
  const others = ties.filter((tie) => !isOwn(tie) && tie.reason !== "bye");
  const items = [...ties.filter(isOwn), ...others].map((tie) => h("li", {}, draw(tie)));
  const byes = ties.filter(({ reason }) => reason === "bye").length;
  return [
    h("ul", { class: "ties" }, items),
    byes > 0 && note(`The top ${counted(byes, "seed")} went on with a bye.`),
  ];
}

/**
 * @param {Tie} tie
 * @param {Map<string, TournamentStanding & {tag?: string}>} players
 * @param {string | null} you
 */
function tieCard(tie, players, you) {
  const sides = tie.players.map((id, side) => {
    const who = players.get(id ?? "");
    if (!who) return h("p", { class: "side muted" }, tie.reason ? "Bye" : "To be decided");
    const hasWon = tie.winner === id;
    return h(
      "p",
      { class: "side", "data-lost": tie.winner !== null && !hasWon, "data-mine": id === you },
      h("small", { class: "seed", title: "Seed" }, who.seed),
      nameText(who.name),
      namesakeTag(who),
      hasWon && [icon("check"), h("span", { class: "visually-hidden" }, "goes on")],
      tie.races.length > 0 && h("b", { class: "wins" }, tie.wins[side]),
    );
  });
  const links = tie.races.map((race, index) =>
    raceLink(race, tie.races.length > 1 ? index + 1 : undefined),
  );
  const isLive = tie.races.some(({ state }) => state === "started");
  const reason = tieReason(tie);
  const foot = h("p", { class: "tie-races" }, reason && h("span", {}, reason), links);
  return h("div", { class: "tie", "data-live": isLive }, sides, foot);
}
