/** A duel is one player's challenge to another. This module keeps them, and calls on any page. */

import { get, ignoreRequestFailure, send } from "../app/api.js";
import { button, iconButton } from "../ui/controls.js";
import { spokenName } from "../ui/people.js";
import { toast } from "../ui/toast.js";

/** @import { App } from "../app/app.js" */
/** @import { Call } from "../app/calls.js" */
/** @import { Duel } from "../types.js" */

/** Returns the app's duels, which no first screen but the home page waits for. @param {App} app */
export function duelsOf(app) {
  app.duels ??= new Duels(app);
  return app.duels;
}

/** This class holds the player's duels. It dispatches "change". */
export class Duels extends EventTarget {
  /** @type {Duel[]} */
  incoming = [];
  /** @type {Duel[]} */
  outgoing = [];

  #app;
  #asked = 0;
  /** These duels need no more calls while their status stays the same. @type {Set<string>} */
  #answered = new Set();
  #toldInPlay = "";

  /** @param {App} app */
  constructor(app) {
    super();
    this.#app = app;
    app.updates.load("duels", () => this.refresh());
    app.identity.addEventListener("change", () => app.identity.id || this.refresh());
    app.addEventListener("room", () => {
      if (!app.room) this.#dismissSeenDeclines();
      this.#call();
    });
    document.addEventListener("visibilitychange", () => this.#call());
  }

  /** Returns the challenges that wait for the player's answer. */
  get pending() {
    return this.incoming.filter(({ status }) => status === "pending");
  }

  /** Returns those that may yet be raced. */
  get open() {
    return [...this.incoming, ...this.outgoing].filter(({ status }) => status !== "declined");
  }

  async refresh() {
    const asked = ++this.#asked;
    const duels = this.#app.identity.id ? await get("duels") : { incoming: [], outgoing: [] };
    if (asked !== this.#asked) return;
    this.incoming = duels.incoming;
    this.outgoing = duels.outgoing;
    this.#call();
    this.dispatchEvent(new Event("change"));
  }

  /** Keeps a decline that was read in its lobby from being announced at the next visit. */
  #dismissSeenDeclines() {
    for (const duel of this.outgoing) {
      if (duel.status !== "declined" || !this.#answered.has(stateOf(duel))) continue;
      withdraw(this.#app, duel).catch(ignoreRequestFailure);
    }
  }

  /** Calls for one duel at a time, so that banners never pile up. */
  #call() {
    const app = this.#app;
    const replies = this.outgoing.filter(({ status }) => status !== "pending");
    const news = [...replies, ...this.pending];
    // A duel's own lobby says how it stands.
    const onScreen = news.find(({ code }) => code === app.room?.race.code);
    if (onScreen && !document.hidden) this.#answered.add(stateOf(onScreen));
    const duel = news.find((each) => !this.#answered.has(stateOf(each)));
    if (!duel) return app.calls.end("duel");
    const call = { ...this.#callFor(duel), target: duel.code };
    if (!app.isPlaying || !app.isCommitted) return app.calls.show("duel", call);
    app.calls.end("duel");
    if (this.#toldInPlay === stateOf(duel) || call.silent) return;
    this.#toldInPlay = stateOf(duel);
    toast(`${call.title}. It can wait until your game ends.`);
  }

  /** @param {Duel} duel @returns {Call} */
  #callFor(duel) {
    const app = this.#app;
    const text = duelTerms(app, duel);
    const later = iconButton("close", "Later", () => {
      this.#answered.add(stateOf(duel));
      this.#call();
    });
    if (duel.status === "pending") {
      const title = `${spokenName(duel.challenger)} challenges you`;
      return { title, text, actions: [...duelButtons(app, duel), later], kind: "challenge" };
    }
    const title = `${spokenName(duel.opponent)} ${duel.status} your challenge`;
    if (duel.status === "declined") {
      return { title, text, actions: [button("OK", () => withdraw(app, duel))], silent: true };
    }
    const go = button("Go to the race", () => sit(app, duel), { class: "primary" });
    return { title, text, actions: [go, later] };
  }
}

/** @param {Duel} duel */
const stateOf = ({ code, status }) => `${code} ${status}`;

/** @param {App} app @param {Duel} duel */
export function duelTerms(app, { game, first_to, house_rules, challenger, opponent }) {
  const { undo, restart, auto } = house_rules;
  const terms = [
    app.game(game).name,
    first_to && `First to ${first_to}`,
    !undo && "No undo",
    !restart && "No restart",
    !auto && "No auto-play",
    (challenger.bot_account || opponent.bot_account) && "Unranked",
  ];
  return terms.filter(Boolean).join(" · ");
}

/**
 * @param {App} app @param {Duel} duel
 * @param {{brief?: boolean}} [options] The brief form refuses with an icon.
 */
export function duelButtons(app, duel, { brief = false } = {}) {
  const { code } = duel;
  const isOwn = duel.challenger.id === app.identity.id;
  const accept = async () => {
    await send("POST", "duels/{code}/accept", { code });
    await sit(app, duel);
  };
  const decline = async () => {
    await send("POST", "duels/{code}/decline", { code });
    await duelsOf(app).refresh();
  };
  const [label, refuse] = isOwn ? ["Withdraw", () => withdraw(app, duel)] : ["Decline", decline];
  return [
    isOwn || duel.status === "accepted"
      ? button("Open", () => sit(app, duel))
      : button("Accept", accept, { class: "primary" }),
    brief ? iconButton("close", label, refuse) : button(label, refuse),
  ];
}

/** @param {App} app @param {Duel} duel */
const sit = (app, { code }) => app.router.go(`r/${code}`, { intent: "ready" });

/** @param {App} app @param {Duel} duel */
async function withdraw(app, { code }) {
  await send("DELETE", "duels/{code}", { code });
  await duelsOf(app).refresh();
}
