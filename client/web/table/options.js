/** The table's two switches, both on at first and remembered by the browser. */

/** @typedef {"autoPlay" | "oneTap"} Option */

export class Options {
  autoPlay = stored("autoPlay");
  oneTap = stored("oneTap");

  /** @param {Option} option */
  toggle(option) {
    this[option] = !this[option];
    try {
      localStorage.setItem(`samedeal.${option}`, this[option] ? "on" : "off");
    } catch {
      // Storage is blocked, so the choice lasts as long as the table.
    }
  }
}

/** @param {Option} option */
function stored(option) {
  try {
    return localStorage.getItem(`samedeal.${option}`) !== "off";
  } catch {
    return true;
  }
}
