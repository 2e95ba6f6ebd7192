import { get } from "../../app/api.js";
import { h, setText } from "../../ui/dom.js";
import { banner, linkButton } from "../../ui/layout.js";
import { spokenName } from "../../ui/people.js";
import { matchOutcome, matchScore } from "../match.js";

/** @import { Room, Component } from "../room.js" */

/**
 * Shows a lobby that the server has closed, where none of its buttons would work.
 * @type {Component}
 */
export function closedLobby(room, signal) {
  const [title, why] = explanation(room);
  const reason = h("p", { class: "lead" }, why);
  duelOutcome(room).then((outcome) => outcome && setText(reason, outcome));
  const head = banner(
    `${room.game.name} · ${room.configSummary}`,
    title,
    room.race.match?.winner && matchScore(room, signal),
    reason,
    h("div", {}, wayOn(room)),
  );
  return h("div", { class: "page narrow" }, head);
}

/** @param {Room} room */
function explanation({ race, kind, you, role, mine }) {
  const winner = race.match?.winner;
  if (winner) {
    const forfeited = role === "player" && winner !== you;
    const who = forfeited ? "You were not ready in time." : "Nobody else stayed for this race.";
    return [matchOutcome(race, you), who];
  }
  if (race.tournament) {
    const shown = "The tournament’s page shows what comes next.";
    const own = mine?.state === "ready" ? "You were here in time, so you have not forfeited." : "";
    return ["This race did not start", `${own} ${shown}`];
  }
  return [
    race.missing.length > 0 && race.round === 1
      ? "This lobby has closed"
      : "This lobby has expired",
    kind.attempt ? "Its deal closed before the game began." : "The game never began.",
  ];
}

/** Returns what became of the challenge that this lobby was for, if any. @param {Room} room */
async function duelOutcome({ race: { code, round, missing }, kind }) {
  if (!kind.hosted || round > 1 || missing.length === 0) return null;
  const duel = await get("duels/{code}", { code }).catch(() => null);
  if (duel?.status === "cancelled") return `${spokenName(duel.challenger)} withdrew the challenge.`;
  if (duel?.status === "declined") return `${spokenName(duel.opponent)} declined the challenge.`;
  return duel && "The challenge was not taken up in time.";
}

/** @param {Room} room */
function wayOn({ race, game, event, kind }) {
  if (race.tournament)
    return linkButton(`tournaments/${race.tournament}`, "Back to the tournament", "primary");
  if (event) return linkButton(`events/${event.id}`, "Back to the event", "primary");
  if (kind.daily) return linkButton(`daily/${game.id}`, "Today’s deal", "primary");
  return linkButton("./", "Start a new game", "primary");
}
