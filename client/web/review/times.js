import { clock } from "../ui/format.js";

/** @param {number} ms @returns {string} Examples are 0.8 s, 42 s and 1:07. */
export function spent(ms) {
  if (ms >= 60_000) return clock(ms);
  return `${ms < 9950 ? (ms / 1000).toFixed(1) : Math.round(ms / 1000)}\u00a0s`;
}
