/** The ways to start a game. Each ends on the race's page. */

import { send } from "./api.js";
import { prefer } from "./preferences.js";

/** @import { App } from "./app.js" */
/** @import { Race } from "./types.js" */

/**
 * @typedef {object} RaceRequest
 * @property {string} game
 * @property {Race["deal"]} [deal]
 * @property {string} [grade]
 * @property {number} [seats]
 * @property {number} [time_limit]
 */

/** @param {App} app @param {RaceRequest} request @param {{watch?: boolean}} [options] */
export async function hostRace(app, request, { watch = false } = {}) {
  const { code } = await create(app, "races", request);
  await app.router.go(watch ? `r/${code}/watch` : `r/${code}`, { intent: "join" });
}

/** @param {App} app @param {RaceRequest} request */
export const practise = (app, request) => playAtOnce(app, "races", { ...request, seats: 1 });

/** @param {App} app @param {string} game */
export const playDaily = (app, game) => playAtOnce(app, `daily/${game}`);

/** @param {App} app @param {string} event @param {number} deal */
export const playEventDeal = (app, event, deal) => playAtOnce(app, `events/${event}/deals/${deal}`);

/** @param {App} app @param {string} source a race's code @param {string} player */
export const raceRun = (app, source, player) => playAtOnce(app, `races/${source}/runs/${player}`);

/** @param {App} app @param {string} game */
export async function quickMatch(app, game) {
  await app.identity.signIn();
  prefer("game", game);
  await app.router.go(`quick/${game}`, { intent: "join" });
}

/** @param {App} app @param {string} game @param {{replace?: boolean}} [options] */
export async function raceGhost(app, game, { replace = false } = {}) {
  const { code } = await create(app, `ghosts/${game}`);
  await app.router.go(`r/${code}`, { replace, intent: "ready" });
}

/** @param {App} app @param {string} path @param {RaceRequest} [request] */
async function playAtOnce(app, path, request) {
  const { code } = await create(app, path, request);
  await app.router.go(`r/${code}`, { intent: "ready" });
}

/** @param {App} app @param {string} path @param {RaceRequest} [request] @returns {Promise<Race>} */
async function create(app, path, request) {
  await app.identity.signIn();
  return send("POST", path, request);
}
