/** The shapes of docs/playing/clubs.md. Only types. */

/** @import { Race, Standing } from "../app/types.js" */

/** @typedef {{id: string, name: string, size: number, role: "organiser" | "member" | "pending" | null}} ClubSummary */
/** @typedef {{club: string, name: string, reason: "declined" | "removed" | "club_deleted"}} ClubRemoval */
/** @typedef {{player: string, name: string, claimed: boolean, since: string}} Member */
/** @typedef {{organiser: string, approval: boolean, invitation: string | null}} ClubTerms */
/** @typedef {ClubSummary & ClubTerms & {members: Member[], pending: Member[]}} Club */

/** @typedef {{code: string, status: Race["status"]}} EventAttempt */
/** @typedef {{number: number, game: string, deal: Race["deal"], attempt: EventAttempt | null}} EventDeal */

/**
 * @typedef {object} ClubEvent
 * @property {string} id
 * @property {string} club
 * @property {string} name
 * @property {"upcoming" | "open" | "closing" | "finished"} status
 * @property {string} opens_at
 * @property {string} closes_at
 * @property {number} time_limit
 * @property {number[] | null} points
 * @property {EventDeal[]} deals
 */

/** @typedef {Standing & {points: number, code: string}} DealResult */
/** @typedef {import("../app/types.js").Placing & {played: number, results: (DealResult | null)[]}} EventEntry */

export {};
