/** These panels show who waits, the listed races and the latest finishes. */

import { joinRace, quickMatch } from "../app/new-race.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, isolated, raceTime } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { linkButton, note } from "../ui/layout.js";
import { livePanel, row } from "../ui/live-list.js";
import { avatar, nameText, spokenName } from "../ui/people.js";
import { wayInto } from "./lobby-rules.js";
import { openRaceOptions } from "./options.js";

/** @import { App } from "../app/app.js" */
/** @import { RaceView, RecentFinish, WaitingPlayer } from "../types.js" */
/** @import { LiveLobby } from "./live-lobby.js" */

/**
 * An entry is a waiting player or a race, reduced to what its row shows.
 * @typedef {object} Entry
 * @property {string} key
 * @property {string | null} name
 * @property {string} title
 * @property {string} detail
 * @property {"race" | ReturnType<typeof wayInto>} way
 * @property {string} target It is the game to queue for, or the race's code.
 */

/** @param {App} app @param {LiveLobby} lobby */
export function racesPanel(app, lobby) {
  const host = () => openRaceOptions(app, app.game(), { seats: 2, listed: true });
  const { element, show } = livePanel({
    title: "Races now",
    action: button("Host", host, { class: "small", "aria-label": "Host a listed race" }),
    whenEmpty: [icon("flag"), note("No open race right now. Host one, and anyone here can join.")],
    keyOf: (/** @type {Entry} */ { key }) => key,
    build: (entry) => {
      const picture = entry.name ? avatar(entry.name) : h("span", { class: "avatar face-down" });
      return row(picture, h("span", {}, entry.title), entry.detail, wayIn(app, entry));
    },
  });
  lobby.follow(() =>
    show([
      ...lobby.waiting.people.map((each, index) => waitingEntry(app, each, index)),
      ...(lobby.data?.races ?? []).map((race) => raceEntry(app, race)),
    ]),
  );
  return element;
}

/** @param {App} app @param {WaitingPlayer} waiting @param {number} index @returns {Entry} */
function waitingEntry(app, { player, games }, index) {
  const chosen = app.game().id;
  const names = games.map((game) => app.game(game).name).join(", ");
  return {
    key: player?.id ?? `unnamed ${index}`,
    name: player?.name ?? null,
    title: player ? isolated(player.name) : "Someone",
    detail: `Waiting in ${games.length === app.games.length ? "every game" : names}`,
    way: "race",
    target: games.includes(chosen) ? chosen : games[0],
  };
}

/** @param {App} app @param {RaceView} race @returns {Entry} */
function raceEntry(app, race) {
  // Standings change places as people play, and the row must not.
  const seated = [...race.standings].sort(
    (a, b) =>
      Number(b.player === race.host) - Number(a.player === race.host) ||
      (a.player < b.player ? -1 : 1),
  );
  const [first, second] = seated.map(spokenName);
  const players = [`Race ${race.code}`, first, `${first} vs ${second}`][seated.length];
  const seats = race.seats ? `${seated.length} of ${race.seats} seats` : `${seated.length} seated`;
  const detail = [
    app.game(race.game).name,
    race.status === "lobby" ? seats : "Racing",
    race.tournament && "Tournament",
    race.first_to && `First to ${race.first_to}`,
    race.bots && "Bots allowed",
  ];
  return {
    key: race.code,
    name: seated[0]?.name ?? null,
    title: players ?? `${first} and ${seated.length - 1} others`,
    detail: detail.filter(Boolean).join(" · "),
    way: wayInto(race, app.identity.id),
    target: race.code,
  };
}

/** @param {App} app @param {Entry} entry */
function wayIn(app, { way, target }) {
  const primary = { class: "primary" };
  if (way === "race") return button("Race", () => quickMatch(app, target), primary);
  if (way === "join") return button("Join", () => joinRace(app, target), primary);
  return way === "open"
    ? linkButton(`r/${target}`, "Open")
    : linkButton(`r/${target}/watch`, "Watch");
}

/** @param {App} app @param {LiveLobby} lobby */
export function finishesPanel(app, lobby) {
  const { element, show } = livePanel({
    title: "Recent finishes",
    whenEmpty: [icon("finish"), note("Quick matches and listed races end up here, with replays.")],
    keyOf: (/** @type {RecentFinish} */ { code }) => code,
    build: ({ code, game, players, winner, time_ms }) => {
      const detail = [
        app.game(game).name,
        time_ms && raceTime(time_ms),
        counted(players, "player"),
      ];
      return row(
        winner ? avatar(winner.name) : h("span", { class: "avatar face-down" }),
        winner ? [nameText(winner.name), "won"] : "A tie",
        detail.filter(Boolean).join(" · "),
        linkButton(`r/${code}/replay`, "Replay"),
      );
    },
  });
  lobby.follow(() => show(lobby.data?.recent ?? []));
  return element;
}
