/**
 * A host who is looking at an earlier round, or at its replay, has not left the series. So their
 * page also watches the newest round, whose players could otherwise start without them.
 */

import { RaceSession } from "../live/session.js";
import { KINDS } from "./kinds.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView } from "../types.js" */

/**
 * @param {App} app
 * @param {RaceView} race This is the round that the page shows.
 * @param {AbortSignal} signal
 */
export function watchNextRounds(app, race, signal) {
  if (!KINDS[race.kind].hosted || race.host !== app.identity.id) return;
  let newest = race.rematch ?? race.code;
  /** @type {RaceSession | null} */
  let session = null;

  function update() {
    session?.close();
    // A tab that was forgotten must not hold the others up.
    session = document.hidden || signal.aborted ? null : watch();
  }

  function watch() {
    const watching = new RaceSession(newest, app.game(race.game), { watch: true });
    watching.addEventListener("change", () => {
      if (watching !== session || !watching.race?.rematch) return;
      newest = watching.race.rematch;
      update();
    });
    return watching;
  }

  document.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", update);
  update();
}
