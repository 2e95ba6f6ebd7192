/**
 * Between a match's races a player may review their game or go to any other page, while a rival's
 * readiness starts the time to a forfeit. This module calls them back from there.
 */

import { prefer, preference } from "../app/preferences.js";
import { RaceSession } from "../live/session.js";
import { deadlineNotice, isAwaited } from "../race/lobby/deadline.js";
import { isUndecided } from "../race/match.js";
import { button } from "../ui/controls.js";

/** @import { App } from "../app/app.js" */

/** @typedef {{player: string, code: string, game: string, until: number}} LastRace */

const CALL = "match";
/** A match that both players have abandoned is never decided, so it is forgotten after this. */
const FOLLOWED_MS = 3 * 3_600_000;

/** Follows the player's last match while its page is not on screen. @param {App} app */
export function followMatches(app) {
  /** @type {AbortController | null} */
  let following = null;
  let onScreen = "";
  const update = () => {
    const { room, identity } = app;
    const race = room?.mine && room.race.match && !room.race.tournament ? room.race : null;
    if (race) {
      following?.abort();
      following = null;
      const code = isUndecided(race) ? race.code : "";
      const last = { player: identity.id, code, game: race.game, until: Date.now() + FOLLOWED_MS };
      // It is stored so that a reload, or a phone's discarded tab, does not lose the call.
      if (code !== onScreen) prefer("lastMatchRace", code && JSON.stringify(last));
      onScreen = code;
    } else if (!following) {
      following = new AbortController();
      /** @type {LastRace | null} */
      const last = JSON.parse(preference("lastMatchRace") || "null");
      if (last && last.player === identity.id && last.until > Date.now())
        follow(app, last.code, last.game, following.signal);
    }
  };
  app.addEventListener("room", update);
  app.identity.addEventListener("switch", () => following?.abort());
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
    const { race, connection } = session;
    if (connection === "closed" || (race && !isUndecided(race))) {
      prefer("lastMatchRace", "");
      return done.abort();
    }
    if (race?.rematch) {
      done.abort();
      return follow(app, race.rematch, game, signal);
    }
    if (!isAwaited(session)) return app.calls.end(CALL);
    const text = "Join it in time, or you forfeit the match.";
    app.calls.show(CALL, { title: "Your race is waiting", text, actions: [left, join] });
  };
  session.addEventListener("change", update, { signal: done.signal });
}
