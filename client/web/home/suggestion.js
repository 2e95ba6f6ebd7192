/** The home page leads with the one thing that is most worth doing now. */

import { joinRace, quickMatch, raceGhost } from "../app/new-race.js";
import { duelButtons, duelsOf, duelTerms } from "../people/duels.js";
import { button } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { linkButton } from "../ui/layout.js";
import { avatar, labelledName } from "../ui/people.js";
import { wayInto } from "./lobby-rules.js";

/** @import { App } from "../app/app.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Today } from "../types.js" */
/** @import { LiveLobby } from "./live-lobby.js" */

/**
 * @typedef {object} Suggestion
 * @property {string} eyebrow
 * @property {string} title
 * @property {boolean} [isName] The title is a person's name.
 * @property {boolean} [bot_account] That name is a bot account's.
 * @property {string} detail
 * @property {string} target It tells apart two suggestions whose words are the same.
 * @property {boolean} [isLive] Someone is waiting for the viewer's answer.
 * @property {() => Child[]} actions
 */

/** @param {App} app @param {LiveLobby} lobby @param {Today} today @param {AbortSignal} signal */
export function suggestion(app, lobby, today, signal) {
  const element = h("section", { class: "suggestion", "aria-label": "Now", tabindex: -1 });
  const show = region(element, card);
  const update = () => {
    const hadFocus = element.contains(document.activeElement);
    show(challenge(app) ?? opponent(app, lobby) ?? openRace(app, lobby) ?? daily(app, today));
    // The new button does something else, so it must not take over a key press.
    if (hadFocus && !element.contains(document.activeElement)) element.focus();
  };
  lobby.follow(update);
  duelsOf(app).addEventListener("change", update, { signal });
  return { element, update };
}

/** @param {Suggestion} suggestion */
function card({ eyebrow, title, isName, bot_account, detail, isLive, actions }) {
  const unnamed = h("span", { class: "tile-card" }, icon(isLive ? "person" : "play"));
  return h(
    "div",
    { class: isLive && "live" },
    isName ? avatar(title) : unnamed,
    h(
      "div",
      {},
      h("p", { class: "eyebrow" }, isLive && h("span", { class: "live-dot" }), eyebrow),
      h("h2", {}, labelledName({ name: title, bot_account })),
      h("p", { class: "muted" }, detail),
    ),
    h("div", { class: "row" }, actions()),
  );
}

/** @param {App} app @returns {Suggestion | undefined} */
function challenge(app) {
  const [duel] = duelsOf(app).pending;
  return (
    duel && {
      eyebrow: "A challenge from",
      title: duel.challenger.name,
      bot_account: duel.challenger.bot_account,
      isName: true,
      detail: duelTerms(app, duel),
      target: duel.code,
      isLive: true,
      actions: () => duelButtons(app, duel),
    }
  );
}

/** @param {App} app @param {LiveLobby} lobby @returns {Suggestion | undefined} */
function opponent(app, lobby) {
  const { people } = lobby.waiting;
  const chosen = app.game().id;
  const first = people.find(({ games }) => games.includes(chosen)) ?? people[0];
  if (!first) return;
  const game = app.game(first.games.includes(chosen) ? chosen : first.games[0]);
  return {
    eyebrow: "Ready for a rated race",
    title: first.player?.name ?? "Someone",
    isName: first.player !== null,
    detail: `Waiting in ${game.name}`,
    target: game.id,
    isLive: true,
    actions: () => [button("Race them", () => quickMatch(app, game.id), { class: "primary" })],
  };
}

/** @param {App} app @param {LiveLobby} lobby @returns {Suggestion | undefined} */
function openRace(app, lobby) {
  const race = lobby.data?.races.find(
    (each) => each.standings.length > 0 && wayInto(each, app.identity.id) === "join",
  );
  if (!race) return;
  const host = race.standings.find(({ player }) => player === race.host) ?? race.standings[0];
  return {
    eyebrow: "An open race with",
    title: host.name,
    bot_account: host.bot_account,
    isName: true,
    detail: app.game(race.game).name + (race.first_to ? ` · First to ${race.first_to}` : ""),
    target: race.code,
    isLive: true,
    actions: () => [button("Take a seat", () => joinRace(app, race.code), { class: "primary" })],
  };
}

/** @param {App} app @param {Today} today @returns {Suggestion} */
function daily(app, today) {
  const chosen = app.game();
  const isBot = app.identity.player?.bot_account;
  const open = isBot ? [] : today.games.filter(({ attempt }) => attempt?.status !== "finished");
  const featured = open.find(({ game }) => game === today.featured);
  const next = featured ?? open.find(({ game }) => game === chosen.id) ?? open[0];
  const game = next ? app.game(next.game) : chosen;
  const ghost = () => raceGhost(app, game.id);
  if (!next) {
    return {
      eyebrow: isBot ? "Practice for a bot account" : "Today’s dailies are done",
      title: `A ${game.name} ghost`,
      detail: "A recorded run plays beside you",
      target: game.id,
      actions: () => [button("Race the ghost", ghost, { class: "primary" })],
    };
  }
  return {
    eyebrow: featured ? "Today’s featured game" : "Today’s deal",
    title: `${game.name} daily`,
    detail: next.players ? `${counted(next.players, "result")} to beat` : "One try. Set the pace.",
    target: game.id,
    actions: () => [
      linkButton(`daily/${game.id}`, "Play the daily", "primary"),
      button("or race a ghost", ghost, { class: "link" }),
    ],
  };
}
