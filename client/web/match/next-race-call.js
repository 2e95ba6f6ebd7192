/**
 * Between a match's races a player may review their game or go to any other page, while a rival's
 * readiness starts the time to a forfeit. This module calls them back from there.
 */

import { RaceSession } from "../live/session.js";
import { deadlineNotice, isAwaited } from "../race/lobby/deadline.js";
import { isUndecided } from "../race/match.js";
import { button } from "../ui/controls.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView } from "../types.js" */

const CALL = "match";

/** Follows the match whose page the player last left, until it is decided. @param {App} app */
export function followMatches(app) {
  /** @type {RaceView | null} */
  let onScreen = null;
  let following = new AbortController();
  const update = () => {
    const { room } = app;
    const isOwnMatch = room?.mine && room.race.match && !room.race.tournament;
    if (isOwnMatch || onScreen) following.abort();
    if (!isOwnMatch && onScreen && isUndecided(onScreen)) {
      following = new AbortController();
      follow(app, onScreen.code, onScreen.game, following.signal);
    }
    onScreen = isOwnMatch ? room.race : null;
  };
  app.addEventListener("room", update);
  app.identity.addEventListener("switch", () => following.abort());
  update();
}

/** @param {App} app @param {string} code @param {string} game @param {AbortSignal} signal */
function follow(app, code, game, signal) {
  const session = new RaceSession(code, app.game(game), { watch: true });
  const done = new AbortController();
  signal.addEventListener("abort", () => done.abort());
  done.signal.addEventListener("abort", () => {
    session.close();
    app.calls.end(CALL);
  });
  const left = deadlineNotice(session, done.signal, () => "left");
  const join = button("Next race", () => app.router.go(`r/${code}`, { intent: "ready" }), {
    class: "primary",
  });
  const update = () => {
    const { race } = session;
    if (!race) return;
    if (!isUndecided(race)) return done.abort();
    if (race.rematch) {
      done.abort();
      return follow(app, race.rematch, game, signal);
    }
    if (!isAwaited(session)) return app.calls.end(CALL);
    const text = "Join it in time, or you forfeit the match.";
    app.calls.show(CALL, { title: "Your race is waiting", text, actions: [left, join] });
  };
  session.addEventListener("change", update, { signal: done.signal });
}
