import { h, setText } from "../ui/dom.js";
import { duration, localTime } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** @import { DailyPage } from "../types.js" */

const REFRESH_MS = 30_000;

/**
 * Returns a line that says when the next dailies open, in local time. The page is shown afresh when
 * they do.
 * @param {import("../app/app.js").App} app @param {DailyPage} daily @param {AbortSignal} signal
 */
export function nextDaily(app, { next_at, next_in }, signal) {
  const element = h("p", { class: "muted" });
  // The device's clock may be wrong, so it measures only the time since the server's answer.
  const due = Date.now() + next_in * 1000;
  const update = () => {
    const secondsLeft = (due - Date.now()) / 1000;
    setText(
      element,
      `Next deal at ${localTime(next_at)}, in ${duration(Math.max(60, secondsLeft))}`,
    );
    if (secondsLeft <= 0 && !document.querySelector("dialog")) app.router.show();
  };
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : update()), REFRESH_MS);
  document.addEventListener("visibilitychange", update, { signal });
  update();
  return element;
}

/** @param {number | null} streak */
export function streakBadge(streak) {
  if (!streak) return null;
  const unit = h("span", { class: "visually-hidden" }, "-day streak");
  return h("span", { class: "streak" }, icon("flame"), streak, unit);
}
