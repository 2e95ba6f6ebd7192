/** The protocol's shapes for a game and what is played on it. This module holds only types. */

/**
 * One game's rules as data, from `GET /api/games`.
 * @typedef {object} Game
 * @property {string} id
 * @property {string} name
 * @property {string[]} piles
 * @property {number} decks
 * @property {number} cards
 * @property {number[]} tableau
 * @property {number[]} face_down_rows
 * @property {"alternate_colours" | "in_suit"} build
 * @property {"king" | "any"} empty_pile
 * @property {"any" | "cells_and_piles" | "cells" | "single"} group
 * @property {number} cells
 * @property {boolean} cells_dealt
 * @property {boolean} aces_dealt
 * @property {number} reserve
 * @property {"below_stock" | "left_of_tableau"} reserve_place
 * @property {number} draw
 * @property {number | null} redeals
 * @property {number} auto_always_up_to
 * @property {number} auto_guarded_from
 * @property {boolean} auto_from_waste
 * @property {number} time_limit
 * @property {string[]} how_to_play
 */

/** @typedef {Record<string, string[]>} Board Every pile by name, bottom card first. */
/** @typedef {{pile: string, keep: number, add: string[]}} Change */

/** @typedef {{type: "move", from: string, to: string, count?: number, auto?: boolean}} Move */
/** @typedef {{type: "draw", auto?: boolean}} Draw */
/** @typedef {Move | Draw | {type: "undo"} | {type: "restart"}} Action */

export {};
