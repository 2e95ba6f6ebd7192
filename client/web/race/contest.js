/** This module finds the club's event or the tournament that a race is part of. */

import { ApiError, get } from "../app/api.js";

/** @import { ClubEvent, RaceView, Tournament } from "../types.js" */

/** @typedef {{event: ClubEvent | null, tournament: Tournament | null}} Contest */

/**
 * @param {import("../app/app.js").App} app @param {RaceView} race
 * @returns {Promise<Contest>}
 */
export async function contestOf({ identity }, { code, kind, tournament: id }) {
  const isEvent = kind === "event" && identity.id;
  return {
    event: isEvent ? await get("races/{code}/event", { code }).catch(nullIfRefused) : null,
    tournament: id ? await get("tournaments/{id}", { id }).catch(nullIfRefused) : null,
  };
}

/** Only a club's members can learn of its contests. @param {unknown} error */
function nullIfRefused(error) {
  if (error instanceof ApiError && !error.retryable) return null;
  throw error;
}
