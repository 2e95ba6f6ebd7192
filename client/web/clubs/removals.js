/** This module tells people that they were removed from a club or declined, or that it is gone. */

import { get } from "../app/api.js";
import { isolated } from "../ui/format.js";

/** @import { ClubRemoval } from "../types.js" */

/** @param {import("../app/app.js").App} app @returns {Promise<ClubRemoval[]>} */
export async function loadRemovals({ identity }) {
  return identity.id ? (await get("me/club-removals")).removals : [];
}

/** @param {ClubRemoval} removal */
export function removalText({ name, reason }) {
  return {
    declined: `The organiser of ${isolated(name)} declined your request to join.`,
    removed: `The organiser of ${isolated(name)} removed you from the club.`,
    club_deleted: `The club ${isolated(name)} has been deleted.`,
  }[reason];
}
