/** This module builds the parts of an overlay that show one race. */

import { keepTicking, raceClock } from "../race/clock.js";
import { houseRulesSummary } from "../race/house-rules.js";
import { matchScore } from "../race/match.js";
import { progressBars } from "../race/playing/progress-bars.js";
import { h, region, setText } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { disambiguated, person, spokenName } from "../ui/people.js";
import { Stage } from "./stage.js";

/** @import { Room } from "../race/room.js" */
/** @import { Game, RaceView } from "../types.js" */
/** @import { OverlaySession } from "./overlay-session.js" */

const MAX_ROWS = 10;

/**
 * Returns the bar, the standings and the boards of the race that the session has just joined.
 * @param {OverlaySession} session
 * @param {RaceView} joined
 * @param {Game} game
 * @param {number} size At most this many boards show.
 * @param {AbortSignal} signal
 */
export function raceParts(session, joined, game, size, signal) {
  /** @param {string | null} you */
  const seenBy = (you) => ({
    get race() {
      return session.race ?? joined;
    },
    game,
    you,
    session,
    /** @type {Room["follow"]} */
    follow(until, update) {
      session.addEventListener("change", update, { signal: until });
      update();
    },
  });
  // A stream's audience would not know who "You" is.
  const room = seenBy(null);
  const stage = new Stage(seenBy(session.maker), signal, { size, isInteractive: false });
  return { bar: bar(room, signal), standings: standings(room, signal), boards: stage.element };
}

/** @typedef {Pick<Room, "race" | "game" | "you" | "follow"> & {session: OverlaySession}} Shown */

/** @param {Shown} room @param {AbortSignal} signal */
function bar(room, signal) {
  const { race, game, session } = room;
  const round = race.first_to ? `Race ${race.round}` : race.round > 1 && `Round ${race.round}`;
  const summary = [round, houseRulesSummary(race)].filter(Boolean).join(" · ");
  const clock = raceClock(room, signal);
  const state = h("span", { class: "overlay-state" });
  keepTicking(signal, () => {
    clock.hidden = room.race.status !== "running";
    setText(state, inPlaceOfClock(room.race, session.countdownMs()));
  });
  return h(
    "header",
    { class: "overlay-bar overlay-panel" },
    h("div", {}, h("p", { class: "eyebrow" }, summary), h("h1", {}, gameTitle(game))),
    matchScore(room, signal),
    clock,
    state,
  );
}

/** @param {RaceView} race @param {number | null} countdownMs */
function inPlaceOfClock({ status, standings }, countdownMs) {
  if (status === "lobby") return "Starting soon";
  if (status === "countdown") return `Starts in ${Math.ceil((countdownMs ?? 0) / 1000)}`;
  if (status === "running") return "";
  const firsts = standings.filter(({ place, moves }) => place === 1 && moves > 0);
  const isClearWin = firsts.length === 1 && !firsts[0].held_code;
  return isClearWin ? `${spokenName(firsts[0])} wins` : "Finished";
}

/** @param {Shown} room @param {AbortSignal} signal */
function standings(room, signal) {
  const bars = progressBars(room, signal, (all) => all.slice(0, MAX_ROWS));
  const roster = h("ul", { class: "overlay-list" });
  const showRoster = region(roster, (/** @type {RaceView["standings"]} */ seated) =>
    disambiguated(seated).map((each) =>
      h("li", {}, person(each, null), each.state === "ready" && icon("check")),
    ),
  );
  const more = h("p", { class: "muted" });
  const element = h(
    "section",
    { class: "overlay-panel", "aria-label": "Race" },
    bars,
    roster,
    more,
  );
  room.follow(signal, () => {
    const { status, standings: all } = room.race;
    bars.hidden = status === "lobby";
    showRoster(bars.hidden ? all.slice(0, MAX_ROWS) : []);
    setText(more, all.length > MAX_ROWS ? `and ${all.length - MAX_ROWS} more` : "");
    element.hidden = !all.length;
  });
  return element;
}
