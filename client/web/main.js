import { App } from "./app/app.js";
import { failurePage } from "./app/failure.js";
import { followPreferences } from "./app/preferences.js";
import { enableSounds } from "./sound/play.js";
import { fill, h } from "./ui/dom.js";

/** @param {AbortController} attempt */
async function start(attempt = new AbortController()) {
  try {
    followPreferences();
    // The overlay is a picture in someone's stream, so it has no player, header or sounds.
    if (isOverlay()) return await (await import("./pages/overlay.js")).start();
    enableSounds();
    await (await App.load()).router.start();
  } catch (error) {
    const retry = () => {
      if (!attempt.signal.aborted) start();
      attempt.abort();
    };
    fill(document.body, h("main", {}, failurePage(error, retry, attempt.signal)?.content));
  }
}

function isOverlay() {
  return location.pathname.replace(/\/$/, "") === new URL("overlay", document.baseURI).pathname;
}

// base.css shows this message in a browser that lacks something that the client needs.
if (!document.querySelector(".old-browser")?.getClientRects().length) start();
