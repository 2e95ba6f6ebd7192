import { RaceSession } from "../live/session.js";
import { configSummary } from "./config-summary.js";
import { KINDS } from "./kinds.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView } from "../types.js" */

/**
 * A component builds a screen of a race or a part of one, and updates it until `signal` is aborted.
 * @typedef {(room: Room, signal: AbortSignal) => HTMLElement} Component
 */

/** @typedef {"player" | "spectator" | "invited"} Role Someone invited watches until they join. */

const CELEBRATION_MS = 6000;

/**
 * Returns when the time limit or the last call ends the race, in the race's own time.
 * @param {RaceView} race
 */
function endByTheRules({ time_limit, last_call, standings }) {
  const lastCalls = standings.map(({ state, time_ms }) =>
    state === "won" && last_call !== null ? (time_ms ?? 0) + last_call * 1000 : Infinity,
  );
  return Math.min(time_limit * 1000, ...lastCalls);
}

/** A room is one person's view of a race. It holds what all the screens of the race share. */
export class Room extends EventTarget {
  /** This is true just after the player's win, while the table stays up for the animation. */
  celebrating = false;
  #loaded;
  #wasPlaying = false;

  /**
   * @param {App} app
   * @param {RaceView} race
   * @param {import("./contest.js").Contest} contest
   * @param {Role} role
   * @param {AbortSignal} signal
   */
  constructor(app, race, { event, tournament }, role, signal) {
    super();
    this.app = app;
    this.event = event;
    this.tournament = tournament;
    this.role = role;
    this.kind = KINDS[race.kind];
    this.game = app.game(race.game);
    this.#loaded = race;
    this.session = new RaceSession(race.code, this.game, { watch: role !== "player" });
    this.session.addEventListener("change", () => this.#changed(), { signal });
    signal.addEventListener("abort", () => this.session.close());
  }

  get race() {
    return this.session.race ?? this.#loaded;
  }

  get you() {
    return this.app.identity.id;
  }

  /** Returns the person's own standing, even if they only watch from this page. */
  get mine() {
    return this.race.standings.find(({ player }) => player === this.you);
  }

  get hosting() {
    return this.race.host === this.you;
  }

  /** Returns whether the host has brought the end forward. */
  get endCalled() {
    return Boolean(this.kind.hosted) && this.race.ends_ms < endByTheRules(this.race);
  }

  get configSummary() {
    return configSummary(this.race, this);
  }

  get replayable() {
    return this.race.status === "finished" && this.race.deal !== null;
  }

  get link() {
    return `${this.app.shareRoot}r/${this.race.code}`;
  }

  /**
   * Calls `update` now and after every change.
   * @param {AbortSignal} signal @param {() => void} update
   */
  follow(signal, update) {
    this.addEventListener("change", update, { signal });
    update();
  }

  stopCelebrating() {
    this.celebrating = false;
    this.dispatchEvent(new Event("change"));
  }

  #changed() {
    const state = this.session.standing?.state;
    if (this.#wasPlaying && state === "won") {
      this.celebrating = true;
      setTimeout(() => this.stopCelebrating(), CELEBRATION_MS);
    }
    this.#wasPlaying = state === "playing";
    this.dispatchEvent(new Event("change"));
  }
}
