/** This page shows the wait for an opponent. Opening its address alone does not join the queue. */

import { practise, quickMatch, raceGhost } from "../app/new-race.js";
import { LiveLobby } from "../home/live-lobby.js";
import { matchup } from "../match/matchup.js";
import { queueOf } from "../match/queue.js";
import { timeWaited } from "../match/queue-bar.js";
import { button, checkField } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { localMoment } from "../ui/format.js";
import { gameTitle, howToPlay } from "../ui/games.js";
import { banner, note, panel } from "../ui/layout.js";

/** @import { App } from "../app/app.js" */
/** @import { Queue } from "../match/queue.js" */
/** @import { Game, MatchLimit } from "../types.js" */

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, signal, intent }) {
  const game = app.game(params.game);
  const queue = queueOf(app);
  if (intent) queue.join(game.id);
  const lobby = new LiveLobby(app, signal);

  const title = h("span");
  const status = h("p", { class: "lead", role: "status" });
  const players = matchup(app.identity.name);
  const timer = timeWaited(queue, signal);
  const limit = h("div", { class: "contents", "aria-live": "polite" });
  const showLimit = region(limit, (/** @type {MatchLimit | null} */ is) => is && limitNote(is));
  const find = button("Find an opponent", () => quickMatch(app, game.id), { class: "primary" });
  const whileWaiting = [
    button("Practise while you wait", () => practise(app, { game: game.id })),
    button("Cancel", () => {
      queue.leave();
      return app.router.go("./");
    }),
  ];
  const games = gameChoice(app, queue, lobby, signal);
  queue.follow(() => {
    const { isWaiting, games: ids } = queue;
    const only = isWaiting ? ids.length === 1 && app.game(ids[0]) : game;
    setText(title, only ? gameTitle(only) : `Any of ${ids.length} games`);
    setText(status, statusOf(queue));
    showLimit(isWaiting ? queue.limit : null);
    find.hidden = isWaiting;
    for (const part of [players, timer, games, ...whileWaiting]) part.hidden = !isWaiting;
  }, signal);

  const actions = h("div", { class: "row" }, find, whileWaiting);
  const head = banner("Quick match", title, players, h("div", {}, status, timer), limit, actions);
  head.classList.add("centred");
  const parts = [head, games, offer(app, game, queue, lobby), howToPlay(game)];
  return { title: "Quick match", content: h("div", { class: "page narrow queue-page" }, parts) };
}

/** @param {Queue} queue */
function statusOf({ isWaiting, isReconnecting, endedBecause }) {
  if (!isWaiting) return endedBecause || "A rated race against someone near your level.";
  return isReconnecting ? "Disconnected. Reconnecting…" : "Looking for someone…";
}

/** @param {App} app @param {Queue} queue @param {LiveLobby} lobby @param {AbortSignal} signal */
function gameChoice(app, queue, lobby, signal) {
  const labels = app.games.map(({ id, name }) => {
    const box = h("input", { type: "checkbox" });
    box.addEventListener("change", () => {
      const others = queue.games.filter((each) => each !== id);
      if (box.checked) queue.waitFor([...others, id]);
      else if (others.length > 0) queue.waitFor(others);
      else box.checked = true;
    });
    queue.follow(() => {
      box.checked = queue.games.includes(id);
    }, signal);
    return checkField([name, lobby.waitingBadge(id)], box);
  });
  const all = () => queue.waitFor([...new Set([...queue.games, ...app.games.map(({ id }) => id)])]);
  return h(
    "section",
    { class: "panel stack" },
    h("div", { class: "spread" }, h("h2", {}, "Wait in more games"), button("All", all)),
    h("div", { class: "queue-games" }, labels),
  );
}

/**
 * Offers whoever waits in another game, or else a ghost.
 * @param {App} app @param {Game} game @param {Queue} queue @param {LiveLobby} lobby
 */
function offer(app, game, queue, lobby) {
  const pick = () => {
    const { people } = lobby.waiting;
    const apart = people.find(({ games }) => !games.some((id) => queue.games.includes(id)));
    const elsewhere = apart && app.game(apart.games[0]);
    return queue.isWaiting && (elsewhere ?? queue.hasGhostOffer);
  };
  const element = lobby.part(pick, (offered) => {
    if (offered === true) return ghostOffer(() => raceGhost(app, game.id, { replace: true }));
    if (!offered) return null;
    const race = button("Race them", () => queue.join(offered.id), { class: "primary" });
    return panel(`Someone is waiting in ${offered.name}`, h("div", {}, race));
  });
  element.ariaLive = "polite";
  return element;
}

/** @param {MatchLimit} limit */
function limitNote({ matches, until }) {
  return note(
    `You and another player who came to this queue have had ${matches} rated races in 24 hours, `,
    `which is the limit. You two can meet again from ${localMoment(until)}. `,
    "Until then, race them as a friend, or wait for someone else.",
  );
}

/** @param {() => unknown} accept */
function ghostOffer(accept) {
  return panel(
    "Nobody yet",
    h(
      "div",
      { class: "row" },
      button("Race a ghost", accept, { class: "primary" }),
      "You stay in the queue.",
    ),
    note("A ghost is a real player’s recorded run, or a bot if there is none. It is not rated."),
  );
}
