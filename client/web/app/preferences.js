/** What this browser remembers. The first three are also attributes of <html>, for the styles. */

const DEFAULTS = {
  theme: "system",
  deck: "two",
  hand: "right",
  game: "freecell",
  name: "",
  race: "",
};
const DARK = "(prefers-color-scheme: dark)";

/** @typedef {keyof typeof DEFAULTS} Preference */

/** @param {Preference} name */
export function preference(name) {
  return localStorage.getItem(`samedeal.${name}`) ?? DEFAULTS[name];
}

/** @param {Preference} name @param {string} value */
export function prefer(name, value) {
  localStorage.setItem(`samedeal.${name}`, value);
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
    hand: preference("hand"),
  };
  Object.assign(document.documentElement.dataset, wanted);
}
