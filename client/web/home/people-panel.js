/** This panel shows the challenges that wait, and then those followed, online first. */

import { get } from "../app/api.js";
import { challengeButton } from "../people/actions.js";
import { duelButtons, duelsOf, duelTerms } from "../people/duels.js";
import { personRow } from "../people/rows.js";
import { icon } from "../ui/icons.js";
import { linkButton, note } from "../ui/layout.js";
import { livePanel, row } from "../ui/live-list.js";
import { avatar, labelledName } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Duel, Person } from "../types.js" */
/** @import { LiveLobby } from "./live-lobby.js" */

/** @typedef {{duel: Duel} | {person: Person, racing?: string}} Entry */

/** @param {App} app @param {LiveLobby} lobby @param {AbortSignal} signal */
export function peoplePanel(app, lobby, signal) {
  const duels = duelsOf(app);
  /** @type {Person[]} */
  let following = [];
  const { element, show } = livePanel({
    title: "Your people",
    action: linkButton("people", "Find", "small"),
    whenEmpty: [icon("person"), note("Follow players to see who is online, and challenge them.")],
    keyOf: (/** @type {Entry} */ entry) => ("duel" in entry ? entry.duel.code : entry.person.id),
    build(entry) {
      if ("duel" in entry) return duelRow(app, entry.duel);
      const { person, racing } = entry;
      if (!racing) return personRow(person, challengeButton(app, person));
      return personRow(person, linkButton(`r/${racing}/watch`, "Watch"));
    },
  });
  /** @param {Person} person */
  const raceOf = ({ id }) =>
    lobby.data?.races.find(
      ({ status, standings }) =>
        status !== "lobby" && standings.some(({ player }) => player === id),
    );
  const update = () =>
    show([
      ...duels.open.map((duel) => ({ duel })),
      ...following.map((person) => ({ person, racing: raceOf(person)?.code })),
    ]);
  const load = async () => {
    const { players } = app.identity.id ? await get("me/following") : { players: [] };
    following = players;
    update();
  };
  lobby.follow(update);
  duels.addEventListener("change", update, { signal });
  app.updates.load("friends", load, signal);
  return element;
}

/** @param {App} app @param {Duel} duel */
function duelRow(app, duel) {
  const isOwn = duel.challenger.id === app.identity.id;
  const other = isOwn ? duel.opponent : duel.challenger;
  const state = duel.status === "accepted" ? "Accepted" : isOwn && "Challenged";
  const detail = [state, duelTerms(app, duel)].filter(Boolean).join(" · ");
  return row(
    avatar(other.name),
    labelledName(other),
    detail,
    ...duelButtons(app, duel, { brief: true }),
  );
}
