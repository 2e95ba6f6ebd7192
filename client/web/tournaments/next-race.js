/**
 * This module takes a player to their next race of a tournament. From that tournament's page or
 * another of its races they go at once. Anywhere else they are called, and go when they choose.
 */

import { get, ignoreRequestFailure } from "../app/api.js";
import { isolated } from "../ui/format.js";
import { linkButton } from "../ui/layout.js";
import { HeldWins } from "./held-wins.js";
import { roundName } from "./round-names.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView, TournamentSummary } from "../types.js" */

const CALL = "tournament";

/** Follows the player's tournaments for as long as the tab is open. @param {App} app */
export function followTournaments(app) {
  const next = new NextRace(app);
  const refresh = () => next.refresh().catch(ignoreRequestFailure);
  app.updates.follow("tournaments", refresh);
  app.identity.addEventListener("switch", refresh);
  app.addEventListener("tournament", refresh);
  app.addEventListener("room", () => next.update());
  // The player may have gone to the race in another tab while this one was hidden.
  document.addEventListener("visibilitychange", () => next.isDue && !document.hidden && refresh());
}

class NextRace {
  #app;
  #heldWins;
  /** @type {{tournament: TournamentSummary, race: RaceView}[]} */
  #due = [];
  #asked = 0;
  /** Nobody is taken to a race twice, so the back button works. @type {Set<string>} */
  #visited = new Set();
  /** @type {Set<string>} */
  #played = new Set();

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#heldWins = new HeldWins(app);
  }

  get isDue() {
    return this.#due.length > 0;
  }

  async refresh() {
    const asked = ++this.#asked;
    const { id, interruption } = this.#app.identity;
    const own = id && !interruption ? (await get("me/tournaments")).tournaments : [];
    const due = await Promise.all(
      own.map(async (tournament) => {
        const code = tournament.your_race;
        return code ? [{ tournament, race: await get("races/{code}", { code }) }] : [];
      }),
    );
    if (asked !== this.#asked) return;
    this.#due = due.flat();
    this.#heldWins.update(own);
    this.update();
  }

  update() {
    this.#heldWins.update();
    const { room, calls, router, identity, isPlaying } = this.#app;
    const here = room && room.role !== "spectator" ? room.race.code : null;
    if (here) this.#visited.add(here);
    if (room && ["won", "resigned", "timed_out"].includes(room.mine?.state ?? ""))
      this.#played.add(room.race.code);
    const next = this.#due.find(({ race }) => race.code !== here && !this.#played.has(race.code));
    if (!next) return calls.end(CALL);

    const { tournament, race } = next;
    // Someone who is ready or playing may be so in another tab, whose connection this would replace.
    const isThere = race.standings.some(
      ({ player, state }) => player === identity.id && state !== "waiting",
    );
    const leaving = isPlaying ? " This game’s clock keeps running if you go." : "";
    calls.show(CALL, {
      title: race.status === "lobby" ? "Your race is ready" : "Your race is on",
      text: `${isolated(tournament.name)}: ${roundName(tournament, tournament.round)}.${leaving}`,
      target: race.code,
      actions: [linkButton(`r/${race.code}`, "Go to your race", "primary")],
    });
    if (isThere || !this.#goesAtOnce(tournament, race)) return;
    this.#visited.add(race.code);
    // The last race may have expired, so the back button skips it.
    router.go(`r/${race.code}`, { replace: room !== null });
  }

  /** @param {TournamentSummary} tournament @param {RaceView} race */
  #goesAtOnce({ id }, { code }) {
    const { room, isPlaying } = this.#app;
    if (this.#visited.has(code) || document.hidden) return false;
    if (room) return room.race.tournament === id && !isPlaying && !room.celebrating;
    return location.href === new URL(`tournaments/${id}`, document.baseURI).href;
  }
}
