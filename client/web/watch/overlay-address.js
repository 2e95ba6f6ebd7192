/** This module writes and reads an overlay's address, which holds its options and its key. */

import { withQuery } from "../app/api.js";
import { cleanNumber, plainText } from "../app/input.js";
import { MAX_BOARDS } from "./grid.js";

/**
 * @typedef {object} OverlayOptions
 * @property {boolean} clock The bar with the title, the match's score and the clock shows.
 * @property {boolean} standings
 * @property {number} boards At most this many boards show.
 */

/** @type {OverlayOptions} */
export const DEFAULT_OPTIONS = { clock: true, standings: true, boards: 4 };

/**
 * Puts the key in the fragment, which a browser sends in no request and no `Referer`.
 * @param {string} root @param {string} key @param {OverlayOptions} options
 */
export function overlayAddress(root, key, { clock, standings, boards }) {
  const query = {
    clock: clock ? null : 0,
    standings: standings ? null : 0,
    boards: boards === DEFAULT_OPTIONS.boards ? null : boards,
  };
  return `${root}${withQuery("overlay", query)}#${key}`;
}

/** @param {{search: string, hash: string}} address @returns {OverlayOptions & {key: string}} */
export function readOverlayAddress({ search, hash }) {
  // Someone who adds an option by hand may well put it at the very end.
  const [key, lateOptions = ""] = hash.slice(1).split(/[?&](.*)/);
  const query = new URLSearchParams(`${search}&${lateOptions}`.toLowerCase());
  /** @param {string} name */
  const isOn = (name) => !/^(0|no|off|false)$/.test(plainText(query.get(name) ?? ""));
  const boards = cleanNumber(query.get("boards") ?? "") ?? DEFAULT_OPTIONS.boards;
  return {
    key: /^[a-z0-9]*/i.exec(key)?.[0] ?? "",
    clock: isOn("clock"),
    standings: isOn("standings"),
    boards: isOn("boards") ? Math.min(boards, MAX_BOARDS) : 0,
  };
}
