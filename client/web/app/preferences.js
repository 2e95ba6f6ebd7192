/**
 * This module keeps the browser's preferences. Those that the styles need are also attributes of
 * <html>.
 */

/**
 * These values start as the defaults. Where storage is blocked, a choice lasts here until the next
 * reload.
 */
const unstored = {
  theme: "system",
  deck: "two",
  layout: "standard",
  hand: "right",
  game: "freecell",
  name: "",
  unsavedCode: "",
  lastMatchRace: "",
  dismissedNotice: "",
  wantedPage: "",
  autoPlay: "on",
  oneTap: "on",
  sounds: "on",
  reactions: "on",
};
const DARK = "(prefers-color-scheme: dark)";

/** @typedef {keyof typeof unstored} Preference */
/** @typedef {"autoPlay" | "oneTap" | "sounds" | "reactions"} Switch */

/** @param {Preference} name */
export function preference(name) {
  try {
    return localStorage.getItem(`samedeal.${name}`) ?? unstored[name];
  } catch {
    return unstored[name];
  }
}

/** @param {Switch} name */
export const isOn = (name) => preference(name) === "on";

/** @param {Preference} name @param {string} value */
export function prefer(name, value) {
  try {
    localStorage.setItem(`samedeal.${name}`, value);
  } catch {
    unstored[name] = value;
  }
  apply();
}

/** Applies the preferences now, and again when the system's theme or another tab changes them. */
export function followPreferences() {
  matchMedia(DARK).addEventListener("change", apply);
  addEventListener("storage", apply);
  apply();
}

function apply() {
  const system = matchMedia(DARK).matches ? "dark" : "light";
  const wanted = {
    theme: preference("theme") === "system" ? system : preference("theme"),
    deck: preference("deck"),
    layout: preference("layout"),
    hand: preference("hand"),
  };
  Object.assign(document.documentElement.dataset, wanted);
}
