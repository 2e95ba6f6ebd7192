/**
 * This screen follows the player's own game, or the whole race. It fills in as the others finish.
 */

import { get } from "../../app/api.js";
import { pastDealPanel } from "../../daily/past-deal.js";
import { dailyPanel } from "../../daily/result.js";
import { reportResults } from "../../moderation/report-button.js";
import { earlierGamesPanel } from "../../statistics/earlier-games.js";
import { h } from "../../ui/dom.js";
import { fairPlayNotice } from "../../ui/fair-play.js";
import { note, panel } from "../../ui/layout.js";
import { briefOutcome } from "../../ui/outcome.js";
import { rankingTable } from "../../ui/people.js";
import { linkToShare } from "../../ui/share.js";
import { fetched, live } from "../parts.js";
import { progressBars } from "../playing/progress-bars.js";
import { reactionBar } from "../reactions.js";
import { seriesPanel } from "../series.js";
import { boardsPanel, finalBoards } from "../spectator-view.js";
import { resultBanner } from "./banner.js";
import { scoreChart } from "./chart.js";
import { positionText } from "./position-text.js";
import { copyResults, heldMark } from "./text.js";

/** @import { Room, Component } from "../room.js" */

/** @type {Component} */
export function results(room, signal) {
  const held = () => room.mine?.held;
  const entrants = () =>
    !room.kind.solo && (room.race.status !== "finished" || [room.race.standings, room.race.match]);
  const dailyStatus = () => room.kind.daily && room.mine && room.race.status;
  const chosenSeed = () => !room.race.ranked && !room.kind.daily && room.race.deal?.seed;
  const replayable = () => room.replayable;
  const beatable = () =>
    room.replayable && !room.race.branched && !room.mine?.bot_account && room.mine?.moves;
  const isOver = () => room.race.status === "finished";
  const dealState = () => (room.race.deal ? "open" : "sealed");
  const panels = [
    live(room, signal, entrants, () => standingsPanel(room, signal)),
    fetched(room, signal, dailyStatus, () => dailyPanel(room)),
    fetched(room, signal, chosenSeed, () => pastDealPanel(room.race)),
    seriesPanel(room, signal),
    fetched(room, signal, replayable, () => chartPanel(room)),
    live(room, signal, beatable, () => challengePanel(room)),
    live(room, signal, replayable, () => earlierGamesPanel(room.app, room.race)),
  ];
  return h(
    "div",
    { class: room.role === "spectator" && !room.mine ? "page projected" : "page" },
    resultBanner(room, signal),
    boardsPanel(room, signal),
    reactionBar(room, signal),
    live(room, signal, held, () => fairPlayNotice(held())),
    h("div", { class: "columns" }, panels),
    live(room, signal, replayable, () => positionText(room)),
    finalBoards(room, signal),
    live(room, signal, dealState, () => dealProof(room)),
    live(room, signal, isOver, () => reportResults(room.app, room.race)),
  );
}

/** @type {Component} */
function standingsPanel(room, signal) {
  if (room.race.status === "finished")
    return panel("Standings", finalTable(room), copyResults(room));
  return panel("Still racing", progressBars(room, signal));
}

/** @param {Room} room */
async function chartPanel({ race, game, you }) {
  const replay = await get("races/{code}/replay", { code: race.code });
  return panel("Cards home over time", scoreChart(replay, game, you));
}

/** @param {Room} room */
function finalTable({ race, game, you }) {
  const placed = race.standings.map((each) => ({
    ...each,
    place: each.moves ? each.place : null,
    note: heldMark(each),
  }));
  return rankingTable(placed, you, [
    { title: "Result", cell: (standing) => briefOutcome(standing, game) },
    { title: "Moves", cell: ({ moves }) => moves, kind: "minor" },
  ]);
}

/** @param {Room} room */
function challengePanel({ app, race, you }) {
  return panel(
    "Beat my run",
    note("Whoever opens this link gets the same cards, and races a ghost of your game."),
    linkToShare(`${app.shareRoot}beat/${race.code}/${you}`, "Link to your run"),
  );
}

/** @param {Room} room */
function dealProof({ race: { deal, commitment, game } }) {
  if (!deal)
    return note("The replay and the review open once nobody can play this deal for a result.");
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
