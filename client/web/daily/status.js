import { get } from "../app/api.js";
import { h, setText } from "../ui/dom.js";
import { duration, localTime } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const REFRESH_MS = 30_000;

/**
 * When the next dailies open, in local time. The page is shown afresh when they do.
 * @param {import("../app/app.js").App} app
 * @param {string} nextAt
 * @param {AbortSignal} signal
 */
export function nextDaily(app, nextAt, signal) {
  const line = h("p", { class: "muted" });
  const secondsLeft = () => (Date.parse(nextAt) - Date.now()) / 1000;
  const update = () => {
    const wait = secondsLeft() > 0 ? `, in ${duration(Math.max(60, secondsLeft()))}` : "";
    setText(line, `Next deal at ${localTime(nextAt)}${wait}`);
  };
  const refresh = async () => {
    update();
    if (secondsLeft() > 0 || document.hidden) return;
    // The device's clock may run ahead, so the server says whether the day is over.
    const daily = await get(`daily/${app.game().id}`).catch(() => null);
    const isOver = daily && daily.next_at !== nextAt;
    if (isOver && !signal.aborted && !document.querySelector("dialog")) app.router.show();
  };
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), REFRESH_MS);
  document.addEventListener("visibilitychange", refresh, { signal });
  update();
  return line;
}

/** @param {number | null} streak */
export function streakBadge(streak) {
  if (!streak) return null;
  const unit = h("span", { class: "visually-hidden" }, "-day streak");
  return h("span", { class: "streak" }, icon("flame"), streak, unit);
}
