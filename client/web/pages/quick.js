/** This page waits for an opponent. Opening its address alone does not join the queue. */

import { quickMatch, raceGhost } from "../app/new-race.js";
import { joinQueue } from "../live/queue.js";
import { ignoreUnknown } from "../live/reconnecting-socket.js";
import { matchup } from "../match/matchup.js";
import { keepTicking } from "../race/clock.js";
import { button } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { clock, localMoment } from "../ui/format.js";
import { gameTitle, howToPlay } from "../ui/games.js";
import { banner, linkButton, note, panel } from "../ui/layout.js";
import { toast } from "../ui/toast.js";

/** @import { App } from "../app/app.js" */
/** @import { SocketListener } from "../live/reconnecting-socket.js" */
/** @import { FromQueue, Game, MatchLimit } from "../types.js" */

const SEARCHING = "Looking for someone…";

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, signal, intent }) {
  const game = app.game(params.game);
  const body = h("div", { class: "stack" });
  const offer = h("div", { class: "contents", "aria-live": "polite" });
  if (intent) search(app, game, body, offer, signal);
  else fill(body, idleView(app, game, "A rated race against someone near your level."));
  const head = banner("Quick match", gameTitle(game), body);
  head.classList.add("centred");
  const content = h("div", { class: "page narrow" }, head, offer, howToPlay(game));
  return { title: intent ? "Searching…" : "Quick match", content };
}

/** @param {App} app @param {Game} game @param {string} text */
function idleView(app, game, text) {
  const find = button("Find an opponent", () => quickMatch(app, game.id), { class: "primary" });
  return [h("p", { class: "lead", role: "status" }, text), h("div", { class: "row" }, find)];
}

/**
 * @param {App} app
 * @param {Game} game
 * @param {HTMLElement} body
 * @param {HTMLElement} offer
 * @param {AbortSignal} signal
 */
function search(app, game, body, offer, signal) {
  const waiting = new AbortController();
  signal.addEventListener("abort", () => waiting.abort());
  const status = h("p", { class: "lead", role: "status" }, SEARCHING);
  const timer = h("p", { class: "clock muted", role: "timer", "aria-label": "Time waited" });
  const since = performance.now();
  keepTicking(waiting.signal, () => setText(timer, clock(performance.now() - since)));
  const limit = h("div", { class: "contents", "aria-live": "polite" });
  const cancel = h("div", { class: "row" }, linkButton("./", "Cancel"));
  fill(body, matchup(app.identity.name), h("div", {}, status, timer), limit, cancel);

  /** @param {HTMLElement[]} content */
  const stop = (content) => {
    waiting.abort();
    fill(offer);
    fill(body, content);
  };
  const acceptGhost = () => {
    stop(idleView(app, game, "You have left the queue."));
    return raceGhost(app, game.id, { replace: true });
  };
  /** @type {SocketListener<FromQueue>} */
  const listener = {
    onMessage(message) {
      switch (message.type) {
        case "matched":
          app.router.go(`r/${message.code}`, { replace: true, intent: "match" });
          break;
        case "requeued":
          toast("You are at the front of the queue.");
          break;
        case "match_limit":
          fill(limit, limitNote(message));
          break;
        case "ghost_offer":
          if (!offer.hasChildNodes()) fill(offer, ghostOffer(acceptGhost));
          break;
        default:
          ignoreUnknown(message);
      }
    },
    onState(state) {
      if (state === "open") setText(status, SEARCHING);
      else if (state === "reconnecting") setText(status, "Disconnected. Reconnecting…");
      else if (state === "replaced") stop(idleView(app, game, "You are queuing somewhere else."));
      else stop(idleView(app, game, "You are no longer in the queue."));
    },
  };
  joinQueue(game.id, listener, waiting.signal);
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
      "or keep waiting.",
    ),
    note("A ghost is a real player’s recorded run, or a bot if there is none. It is not rated."),
  );
}
