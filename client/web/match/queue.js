/** The queue outlasts the page that joined it, so that the player can practise or browse. */

import { joinQueue } from "../live/queue.js";
import { ignoreUnknown } from "../live/reconnecting-socket.js";
import { toast } from "../ui/toast.js";
import { queueBar } from "./queue-bar.js";

/** @import { App } from "../app/app.js" */
/** @import { Connection } from "../live/reconnecting-socket.js" */
/** @import { FromQueue, MatchLimit } from "../types.js" */

/** A match starts even in a hidden tab, so a forgotten tab must not stay in the queue. */
const MAX_HIDDEN_MINUTES = 10;

/** Returns the app's queue, which is loaded only by the pages that need it. @param {App} app */
export function queueOf(app) {
  app.queue ??= new Queue(app);
  return app.queue;
}

/** This class is the player's place in the quick-match queues. It dispatches "change". */
export class Queue extends EventTarget {
  /** These are the games that were asked for last, even after the wait. @type {string[]} */
  games = [];
  isWaiting = false;
  isReconnecting = false;
  hasGhostOffer = false;
  /** @type {MatchLimit | null} */
  limit = null;
  /** This says why the wait ended, unless the player or a match ended it. */
  endedBecause = "";
  since = 0;

  #app;
  /** @type {string | null} */
  #player = null;
  #socket = new AbortController();
  #hiddenTimer = 0;

  /** @param {App} app */
  constructor(app) {
    super();
    this.#app = app;
    app.shell.append(queueBar(app, this));
    app.addEventListener("committed", () =>
      this.leave("You have left the queue, so that no match interrupts your game."),
    );
    app.identity.addEventListener("switch", () => this.leave());
    app.identity.addEventListener("change", () => app.identity.id === this.#player || this.leave());
    document.addEventListener("visibilitychange", () => this.#limitHiddenTime());
  }

  /**
   * Waits for this game too. After a match, one of the last games brings the others back with it.
   * @param {string} game
   */
  join(game) {
    if (!this.games.includes(game)) this.waitFor(this.isWaiting ? [...this.games, game] : [game]);
    else if (!this.isWaiting) this.waitFor(this.games);
  }

  /** @param {string[]} games */
  waitFor(games) {
    if (!this.isWaiting) {
      this.since = performance.now();
      this.hasGhostOffer = false;
      this.limit = null;
      this.#limitHiddenTime();
    }
    this.#player = this.#app.identity.id;
    this.games = games;
    this.isWaiting = true;
    this.isReconnecting = false;
    this.endedBecause = "";
    this.#socket.abort();
    this.#socket = new AbortController();
    joinQueue(
      games,
      { onMessage: (message) => this.#receive(message), onState: (state) => this.#follow(state) },
      this.#socket.signal,
    );
    this.#changed();
  }

  leave(because = "") {
    if (!this.isWaiting) return;
    this.#socket.abort();
    this.isWaiting = false;
    this.endedBecause = because;
    if (because) toast(because);
    this.#changed();
  }

  /**
   * Calls `update` now and after every change.
   * @param {() => void} update @param {AbortSignal} [signal]
   */
  follow(update, signal) {
    this.addEventListener("change", update, { signal });
    update();
  }

  /** @param {FromQueue} message */
  #receive(message) {
    switch (message.type) {
      case "matched":
        this.leave();
        goToMatch(this.#app, message.code);
        break;
      case "requeued":
        toast("You are at the front of the queue.");
        break;
      case "match_limit":
        this.limit = message;
        break;
      case "ghost_offer":
        this.hasGhostOffer = true;
        break;
      default:
        ignoreUnknown(message);
    }
    this.#changed();
  }

  /** @param {Connection} state */
  #follow(state) {
    this.isReconnecting = state === "reconnecting";
    if (state === "replaced") this.leave("You are queuing somewhere else.");
    else if (state === "closed") this.leave("You are no longer in the queue.");
    else this.#changed();
  }

  #limitHiddenTime() {
    clearTimeout(this.#hiddenTimer);
    if (!document.hidden) return;
    const because = `You left the queue after ${MAX_HIDDEN_MINUTES} minutes away from this tab.`;
    this.#hiddenTimer = window.setTimeout(() => this.leave(because), MAX_HIDDEN_MINUTES * 60_000);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Opens the match, and calls the player until they can see their cards or the match is off.
 * @param {App} app @param {string} code
 */
async function goToMatch(app, code) {
  if (app.isPlaying) toast("Opponent found. You can resume your other game from the home page.");
  app.calls.show("match", { title: "Opponent found" });
  const replace = location.href.startsWith(`${document.baseURI}quick`);
  await app.router.go(`r/${code}`, { replace, intent: "match" });

  const answered = new AbortController();
  const check = () => {
    const race = app.room?.race;
    const hasBegun = race?.status === "running" || race?.status === "finished";
    if (race?.code === code && (document.hidden || !hasBegun)) return;
    app.calls.end("match");
    answered.abort();
  };
  app.addEventListener("room", check, { signal: answered.signal });
  document.addEventListener("visibilitychange", check, { signal: answered.signal });
  check();
}
