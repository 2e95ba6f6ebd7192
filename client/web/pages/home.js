import { get } from "../app/api.js";
import { yesterday } from "../daily/yesterday.js";
import { dailyTiles } from "../home/daily-tiles.js";
import { joinForm } from "../home/join-form.js";
import { launcher } from "../home/launcher.js";
import { learnLink } from "../home/learn-link.js";
import { LiveLobby } from "../home/live-lobby.js";
import { peoplePanel } from "../home/people-panel.js";
import { finishesPanel, racesPanel } from "../home/race-panels.js";
import { unfinishedGames } from "../home/unfinished.js";
import { refreshAfterDelivery } from "../live/outbox.js";
import { comingTournaments } from "../tournaments/tiles.js";
import { h } from "../ui/dom.js";

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { signal }) {
  refreshAfterDelivery(app, signal);
  const [today, unfinished, now, tournaments, finalPlace] = await Promise.all([
    get("daily"),
    unfinishedGames(app),
    get("lobby", { recent: true }),
    comingTournaments(app, signal),
    yesterday(app),
  ]);
  const lobby = new LiveLobby(app, signal, now);
  const learn = learnLink(app);
  const panels = [
    racesPanel(app, lobby),
    peoplePanel(app, lobby, signal),
    finishesPanel(app, lobby),
  ];
  const content = h(
    "div",
    { class: "page home" },
    unfinished,
    launcher(app, lobby, today, learn.update, signal),
    finalPlace,
    h("div", { class: "ways-in" }, joinForm(app), learn.element),
    h("div", { class: "live-panels" }, panels),
    dailyTiles(app, today, signal),
    tournaments,
  );
  return { title: "Solitaire, raced", content };
}
