/** This banner says who won, how the viewer did, and what they can do next. */

import { practise } from "../../app/new-race.js";
import { ratingSummary } from "../../match/rating.js";
import { movesLeft } from "../../rules/endgame.js";
import { button } from "../../ui/controls.js";
import { h, setText } from "../../ui/dom.js";
import { counted, ordinal } from "../../ui/format.js";
import { banner, illustrated, linkButton } from "../../ui/layout.js";
import { outcome } from "../../ui/outcome.js";
import { spokenName } from "../../ui/people.js";
import { endsMatch, isUndecided, matchOutcome, matchScore } from "../match.js";
import { live } from "../parts.js";
import { streamButton } from "../spectator-view.js";
import { whatNext } from "../what-next.js";
import { nextRaceDeadline } from "./next-race.js";
import { heldMark } from "./text.js";

/** @import { Room, Component } from "../room.js" */

/** @type {Component} */
export function resultBanner(room, signal) {
  const title = h("span", { role: "status" });
  const summary = h("p", { class: "lead" });
  const remark = h("p");
  const place = h("span", { class: "count-card place-card", "aria-hidden": "true" });
  room.follow(signal, () => {
    setText(title, endsMatch(room.race) ? matchOutcome(room.race, room.you) : headline(room));
    setText(summary, ownResult(room));
    setText(remark, remarkOn(room));
    remark.hidden = remark.textContent === "";
    setText(place, ownPlace(room));
  });
  const extras = live(
    room,
    signal,
    () => room.replayable,
    () => openDealActions(room),
  );
  const stream = room.role === "spectator" && streamButton(room);
  const actions = h("div", { class: "row" }, whatNext(room, signal), extras, stream);
  const eyebrow = `${room.game.name} · ${room.configSummary}`;
  const match = [matchScore(room, signal), nextRaceDeadline(room, signal)];
  const body = [summary, remark, ...match, ratingSummary(room, signal), actions];
  return illustrated(banner(eyebrow, title, body), place);
}

/** @param {Room} room */
function headline(room) {
  const { race, mine } = room;
  const { solo } = room.kind;
  const winners = race.standings.filter(({ place, moves }) => place === 1 && moves > 0);
  const resignation = ranOutOfMoves(room) ? "No move left" : "You resigned";
  const ending = mine?.state === "timed_out" ? "Time is up" : resignation;
  if (solo && mine) return mine.state === "won" ? "Solved!" : ending;
  if (solo) return `${spokenName(race.standings[0])}’s game`;
  if (mine && winners.includes(mine)) return winners.length > 1 ? "You share the win" : "You win!";
  if (mine && !mine.place) return ending;
  if (winners.length === 1 && winners[0].held)
    return `${spokenName(winners[0])} is first, but the result is ${heldMark(winners[0])}`;
  if (winners.length === 1) return `${spokenName(winners[0])} wins`;
  return winners.length ? "It’s a tie" : "Nobody made a move";
}

/** Only a snapshot reports this, so since the last one the board has to tell. @param {Room} room */
function ranOutOfMoves({ mine, game, session: { houseRules, history, wasOutOfMoves } }) {
  if (wasOutOfMoves) return true;
  if (mine?.state !== "resigned" || houseRules.undo || houseRules.restart || !history) return false;
  return movesLeft(game, history) !== "open";
}

/** @param {Room} room */
function remarkOn(room) {
  const { race } = room;
  const isOver = race.status === "finished";
  const remarks = [
    ranOutOfMoves(room) && "With no way forward, and no undo or restart, your game is over.",
    isUndecided(race) && !isOver && "The match goes on once everyone has finished.",
    isUndecided(race) && isOver && race.standings[1]?.place === 1 && "A tie counts for nobody.",
  ];
  return remarks.filter(Boolean).join(" ");
}

/** Returns the viewer's place. A player who made no move has none to show. @param {Room} room */
function ownPlace({ mine, kind: { solo } }) {
  return mine?.place && mine.moves > 0 && !solo ? ordinal(mine.place) : "";
}

/** @param {Room} room */
function ownResult(room) {
  const { race, mine, game } = room;
  const standing = mine ?? race.standings[0];
  if (!standing) return "";
  const parts = [
    ownPlace(room) && `${ownPlace(room)} of ${race.standings.length}`,
    outcome(standing, game),
    standing.moves > 0 && counted(standing.moves, "move"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Room} room */
function openDealActions({ app, race, mine }) {
  const again = () => practise(app, { game: race.game, deal: race.deal });
  const hasMoves = race.standings.some(({ moves }) => moves > 0);
  return [
    hasMoves && linkButton(`r/${race.code}/review`, mine?.moves ? "Review my game" : "Review"),
    linkButton(`r/${race.code}/replay`, "Watch the replay"),
    button(race.branched ? "Try it again" : "Practise this deal", again),
  ];
}
