/** This module tells the rest of the page about the screen that shows. */

const SCREENS = ".fullscreen, .projected, main > .home, .queue-page";
/** A hidden tab paints nothing. */
const HIDDEN_WAIT_MS = 250;

/**
 * Copies the classes of the screen that shows to <html>, for the styles of what surrounds it. With
 * `:has()` there instead, every card and every tick of a clock would restyle the whole page.
 */
export function noteScreen() {
  document.documentElement.dataset.screen = document.querySelector(SCREENS)?.className ?? "";
}

/** Resolves once what has been built is on the screen. @returns {Promise<void>} */
export function afterPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, HIDDEN_WAIT_MS);
  });
}
