/** This module formats numbers, times and dates as people read them. */

/** @param {number} ms @returns {string} Examples are 4:07 and 1:04:07. */
export function clock(ms) {
  const total = Math.max(0, Math.floor(ms / 1000));
  const hours = Math.floor(total / 3600);
  const minutes = Math.floor(total / 60) % 60;
  const start = hours ? `${hours}:${twoDigits(minutes)}` : minutes;
  return `${start}:${twoDigits(total % 60)}`;
}

/**
 * @param {number} ms
 * @returns {string} It shows tenths, as in 4:07.3, since races are that close.
 */
export function raceTime(ms) {
  return `${clock(ms)}.${Math.floor(ms / 100) % 10}`;
}

/** @param {number} seconds @returns {string} An example is 1 h 30 min. */
export function duration(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  const hours = Math.floor(minutes / 60);
  return [hours && `${hours} h`, minutes % 60 && `${minutes % 60} min`].filter(Boolean).join(" ");
}

/** @param {number} place */
export function ordinal(place) {
  /** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return `${place}${endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th"}`;
}

/**
 * Returns a number with its noun, such as "1,200 moves", joined so that no line breaks between
 * them.
 * @param {number} count
 * @param {string} noun
 * @param {{plain?: boolean}} [options] The plain form is the engine's: "no cards", in ASCII.
 */
export function counted(count, noun, { plain = false } = {}) {
  const number = plain ? `${count || "no"} ` : `${grouped(count)}\u00a0`;
  return `${number}${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Separates a count's thousands. A small one spares a frame the loading of the locale's data.
 * @param {number} count
 */
export const grouped = (count) => (count < 1000 ? `${count}` : count.toLocaleString());

/** @param {string} word */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Adds the capital and the full stop that the server's messages lack. @param {string} message */
export function sentence(message) {
  return capitalised(message) + (/[.?!]$/.test(message) ? "" : ".");
}

/**
 * Wraps a name for use in plain text, so that it cannot reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * Formats a daily's date, or a span of them, the same way in every time zone.
 * @param {string} first
 */
export function day(first, last = first) {
  const format = new Intl.DateTimeFormat([], { dateStyle: "medium", timeZone: "UTC" });
  return format.formatRange(new Date(first), new Date(last));
}

/** @param {string} date @param {number} days */
export function addDays(date, days) {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}

/** @param {string} instant */
export function localTime(instant) {
  return new Date(instant).toLocaleTimeString([], { timeStyle: "short" });
}

/** @param {string} instant */
export function localDay(instant) {
  return new Date(instant).toLocaleDateString([], { dateStyle: "medium" });
}

/** @param {string} instant */
export function localMoment(instant) {
  return new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} number */
function twoDigits(number) {
  return `${number}`.padStart(2, "0");
}
