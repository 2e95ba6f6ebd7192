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
export async function practise(app, request) {
  const { code } = await create(app, "races", { ...request, seats: 1 });
  await app.router.go(`r/${code}`, { intent: "ready" });
}

/** @param {App} app @param {string} game */
export async function playDaily(app, game) {
  const { code } = await create(app, `daily/${game}`);
  await app.router.go(`r/${code}`, { intent: "ready" });
}

/** @param {App} app @param {string} event @param {number} deal */
export async function playEventDeal(app, event, deal) {
  const { code } = await create(app, `events/${event}/deals/${deal}`);
  await app.router.go(`r/${code}`, { intent: "ready" });
}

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

/** @param {App} app @param {string} source a race's code @param {string} player */
export async function raceRun(app, source, player) {
  const { code } = await create(app, `races/${source}/runs/${player}`);
  await app.router.go(`r/${code}`, { intent: "ready" });
}

/** @param {App} app @param {string} path @param {RaceRequest} [request] @returns {Promise<Race>} */
async function create(app, path, request) {
  await app.identity.signIn();
  return send("POST", path, request);
}
