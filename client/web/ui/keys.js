/** This module reads shortcut keys on any keyboard layout. */

/** Greek, Hebrew and Bulgarian keyboards have these marks where others have Q and W. */
const MARKS_AMONG_LETTERS = /** @type {Record<string, string[]>} */ ({
  KeyQ: [";", "/", ","],
  KeyW: ["'"],
});

/**
 * Returns the shortcut that a key stands for, in lower case. A Latin letter means itself wherever
 * the layout puts it, as on Dvorak. A key of another script means what a US keyboard has in its
 * place.
 * @param {KeyboardEvent} event
 */
export function shortcutOf({ key, code }) {
  // The second is Arabic's question mark.
  if (key === "?" || key === "\u061f") return "?";
  if (/^\d$/.test(key)) return key;
  const foreign = /[^\p{ASCII}\p{Script=Latin}]/u.test(key);
  // Digits always go by position, as AZERTY needs Shift for them.
  const byPosition =
    foreign || code.startsWith("Digit") || MARKS_AMONG_LETTERS[code]?.includes(key);
  const position = code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1];
  return ((byPosition && position) || key).toLowerCase();
}

/**
 * Returns whether a key is meant for a field, a dialog or the browser rather than the page.
 * @param {KeyboardEvent} event
 */
export function isMeantElsewhere(event) {
  const target = /** @type {Element} */ (event.target);
  const typing = target.closest("input:not([type=range]), textarea, select");
  const pressing = ["Enter", " "].includes(event.key) && target.closest("button, a, summary");
  const covered = document.querySelector(":modal");
  return Boolean(typing || pressing || covered || event.altKey || event.defaultPrevented);
}
