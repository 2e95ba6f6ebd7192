/** This module holds the ways to start a game. Each of them ends on the race's page. */

import { send } from "./api.js";
import { prefer } from "./preferences.js";

/** @import { App } from "./app.js" */
/** @import { NewRace, RaceView } from "../types.js" */

/** @param {App} app @param {NewRace} request @param {{watch?: boolean}} [options] */
export async function hostRace(app, request, { watch = false } = {}) {
  const { code } = await create(app, () => send("POST", "races", {}, request));
  await app.router.go(watch ? `r/${code}/watch` : `r/${code}`, { intent: "join" });
}

/** @param {App} app @param {string} code */
export async function joinRace(app, code) {
  await app.identity.signIn();
  await app.router.go(`r/${code}`, { intent: "join" });
}

/** @param {App} app @param {NewRace} request */
export const practise = (app, request) =>
  playAtOnce(app, () => send("POST", "races", {}, { ...request, seats: 1 }));

/** @param {App} app @param {string} game */
export const playDaily = (app, game) =>
  playAtOnce(app, () => send("POST", "daily/{game}", { game }));

/** @param {App} app @param {string} event @param {number} deal */
export const playEventDeal = (app, event, deal) =>
  playAtOnce(app, () =>
    send("POST", "events/{id}/deals/{number}", { id: event, number: `${deal}` }),
  );

/**
 * Races the ghost of a player's run in an earlier race.
 * @param {App} app @param {string} code @param {string} player
 */
export const raceRun = (app, code, player) =>
  playAtOnce(app, () => send("POST", "races/{code}/runs/{id}", { code, id: player }));

/** @param {App} app @param {string} game */
export async function quickMatch(app, game) {
  await app.identity.signIn();
  prefer("game", game);
  await app.router.go(`quick/${game}`, { intent: "join" });
}

/** @param {App} app @param {string} game @param {{replace?: boolean}} [options] */
export const raceGhost = (app, game, options) =>
  playAtOnce(app, () => send("POST", "ghosts/{game}", { game }), options);

/** @param {App} app @param {() => Promise<RaceView>} request @param {{replace?: boolean}} [options] */
async function playAtOnce(app, request, options) {
  const from = location.href;
  const { code } = await create(app, request);
  // A match may have called the player away meanwhile.
  if (location.href === from) await app.router.go(`r/${code}`, { ...options, intent: "ready" });
}

/** @param {App} app @param {() => Promise<RaceView>} request */
async function create(app, request) {
  await app.identity.signIn();
  return request();
}
