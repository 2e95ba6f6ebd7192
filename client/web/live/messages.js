/** The protocol's shapes for a race and what the server sends about it. Only types. */

/** @import { Board, Change } from "../rules/types.js" */

/**
 * @typedef {object} Standing
 * @property {string} player
 * @property {string} name
 * @property {"waiting" | "ready" | "playing" | "won" | "resigned" | "timed_out"} state
 * @property {number | null} place
 * @property {number} score
 * @property {number} moves
 * @property {number | null} time_ms
 * @property {"person" | "ghost" | "bot"} kind
 * @property {string | null} held
 */

/**
 * @typedef {object} Race
 * @property {string} code
 * @property {string} game
 * @property {"lobby" | "countdown" | "running" | "finished"} status
 * @property {number | null} seats
 * @property {number} time_limit
 * @property {number} ends_ms
 * @property {string} host
 * @property {{number?: number, seed?: string} | null} deal
 * @property {string | null} commitment
 * @property {"easy" | "medium" | "hard" | null} grade
 * @property {boolean} waiting_for_deal
 * @property {boolean} ranked
 * @property {boolean} rated
 * @property {string | null} daily
 * @property {boolean} event
 * @property {number} round
 * @property {string | null} rematch
 * @property {Standing[]} standings
 * @property {"practice" | "friendly" | "quick_match" | "daily" | "event" | "ghost"} kind
 * @property {Race["grade"]} requested_grade
 * @property {number} finished_rounds
 * @property {{id: string, name: string}[]} missing
 * @property {{id: string, name: string}[]} removed
 * @property {boolean} host_away
 * @property {boolean} can_end
 */

/** @typedef {{code: string, message: string}} ErrorDetail The `detail` of "refused" and "error". */
/** @typedef {{player: string, score: number, moves: number}} Progress */
/** @typedef {{race: Race, elapsed_ms: number, countdown_ms: number | null}} RaceUpdate */
/** @typedef {{seq: number, redeals_left: number | null, can_undo: boolean}} GameState */
/** @typedef {RaceUpdate & GameState & {board: Board | null, you: string | null}} Snapshot */
/** @typedef {GameState & {changes: Change[], score: number}} Diff */

/**
 * @typedef {({type: "snapshot"} & Snapshot)
 *   | ({type: "diff"} & Diff)
 *   | ({type: "race"} & RaceUpdate)
 *   | ({type: "refused"} & ErrorDetail)
 *   | ({type: "error"} & ErrorDetail)
 *   | {type: "progress", players: Progress[]}
 *   | {type: "requeued"}
 *   | {type: "pong", elapsed_ms: number}} ServerMessage
 */

export {};
