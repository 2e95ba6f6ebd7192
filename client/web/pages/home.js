import { get } from "../app/api.js";
import { dailyTiles } from "../home/daily-tiles.js";
import { joinForm } from "../home/join-form.js";
import { launcher } from "../home/launcher.js";
import { unfinishedGames } from "../home/unfinished.js";
import { refreshAfterDelivery } from "../live/outbox.js";
import { h } from "../ui/dom.js";

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { signal }) {
  refreshAfterDelivery(app, signal);
  const [today, unfinished] = await Promise.all([get("daily"), unfinishedGames(app)]);
  const content = h(
    "div",
    { class: "page" },
    unfinished,
    launcher(app, signal),
    joinForm(app),
    dailyTiles(app, today, signal),
  );
  return { title: "Solitaire, raced", content };
}
