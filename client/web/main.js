import { App } from "./app/app.js";
import { failurePage } from "./app/failure.js";
import { dropFirstData, readFirstData } from "./app/first-data.js";
import { followPreferences } from "./app/preferences.js";
import { enableSounds } from "./sound/play.js";
import { fill, h } from "./ui/dom.js";
import { afterPaint } from "./ui/screen.js";

/** @styles "./styles/layout.css" */
/** @styles "./styles/controls.css" */
/** @styles "./styles/data.css" */
/** @styles "./styles/home.css" */
/** @styles "./styles/people.css" */
/** @styles "./styles/race.css" */
/** @styles "./styles/lobby.css" */
/** @styles "./styles/progress-bars.css" */
/** @styles "./styles/community.css" */

/** `loader.js` calls this, and fetches the other pages once it has shown the first screen. */
export async function start() {
  readFirstData();
  await attemptStart();
  dropFirstData();
  await afterPaint();
}

/** @param {AbortController} attempt */
async function attemptStart(attempt = new AbortController()) {
  try {
    followPreferences();
    // The overlay is a picture in someone's stream, so it has no player, header or sounds.
    if (isOverlay()) return await (await import("./pages/overlay.js")).start();
    enableSounds();
    await (await App.load()).router.start();
  } catch (error) {
    const retry = () => {
      if (!attempt.signal.aborted) attemptStart();
      attempt.abort();
    };
    fill(document.body, h("main", {}, failurePage(error, retry, attempt.signal)?.content));
  }
}

function isOverlay() {
  return location.pathname.replace(/\/$/, "") === new URL("overlay", document.baseURI).pathname;
}
