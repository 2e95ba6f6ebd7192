import { button } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";

/** @import { App } from "../app/app.js" */
/** @import { Queue } from "./queue.js" */

/** Shows on every page that the player is in the queue. @param {App} app @param {Queue} queue */
export function queueBar(app, queue) {
  const link = h("a");
  const cancel = button("Stop waiting", () => queue.leave(), { class: "link" });
  const bar = h(
    "aside",
    { class: "queue-bar brand-surface", "aria-label": "Quick match" },
    h("span", { class: "live-dot" }),
    link,
    timeWaited(queue),
    cancel,
  );
  queue.follow(() => {
    bar.hidden = !queue.isWaiting;
    document.body.classList.toggle("queued", queue.isWaiting);
    if (bar.hidden) return;
    const [first, ...others] = queue.games;
    const games = others.length ? `${queue.games.length} games` : app.game(first).name;
    link.href = `quick/${first}`;
    setText(link, queue.isReconnecting ? "Reconnecting…" : `Waiting in ${games}`);
  });
  return bar;
}

/** @param {Queue} queue @param {AbortSignal} [signal] */
export function timeWaited(queue, signal) {
  const element = h("span", { class: "clock muted", role: "timer", "aria-label": "Time waited" });
  const tick = () => setText(element, clock(performance.now() - queue.since));
  let timer = 0;
  queue.follow(() => {
    clearInterval(timer);
    if (queue.isWaiting) timer = window.setInterval(tick, 250);
    tick();
  }, signal);
  signal?.addEventListener("abort", () => clearInterval(timer));
  return element;
}
