/** This module lists every game, lobby and round that the person left unfinished. */

import { get } from "../app/api.js";
import { KINDS } from "../race/kinds.js";
import { h } from "../ui/dom.js";
import { day, localTime } from "../ui/format.js";
import { growingList, linkButton } from "../ui/layout.js";

/** @import { App } from "../app/app.js" */
/** @import { UnfinishedRace } from "../types.js" */

const FIRST_PAGE = 3;

/** @param {App} app */
export async function unfinishedGames(app) {
  if (!app.identity.id) return null;
  /** @param {number | null} before */
  const load = async (before) => {
    const { races, next } = await get("me/races", { before, limit: before ? null : FIRST_PAGE });
    return { rows: races, next };
  };
  /** @param {UnfinishedRace[]} races */
  const build = (races) =>
    h(
      "ul",
      {},
      races.map((race) => item(app, race)),
    );
  const list = await growingList(load, build);
  return (
    list && h("section", { class: "notice unfinished", "aria-label": "Unfinished games" }, list)
  );
}

/** @param {App} app @param {UnfinishedRace} race */
function item(app, race) {
  const [state, action] = wording(race);
  const id = `unfinished-${race.code}`;
  const watches = race.role === "host" && KINDS[race.kind].hosted;
  const back = linkButton(
    watches ? `r/${race.code}/watch` : `r/${race.code}`,
    action,
    isPlaying(race) ? "primary" : "",
  );
  back.setAttribute("aria-describedby", id);
  const name = [h("b", {}, app.game(race.game).name), ` · ${title(race)}`];
  return h("li", { class: "spread" }, h("p", { id }, name, h("small", {}, state)), back);
}

/** @param {UnfinishedRace} race */
function title({ kind, round }) {
  return round > 1 && KINDS[kind].hosted ? `Round ${round}` : KINDS[kind].name;
}

/** @param {Pick<UnfinishedRace, "status" | "role">} race */
const isPlaying = ({ status, role }) => status === "running" && role === "player";

/** Returns the race's state in words, and the label of its button. @param {UnfinishedRace} race */
function wording({ status, role, kind, code, daily, created_at }) {
  if (status === "lobby") return [KINDS[kind].hosted ? `Lobby ${code}` : "Not started", "Open"];
  if (status === "finished") return ["You can open the next round", "Open"];
  if (isPlaying({ status, role })) {
    return [
      daily ? `The deal of ${day(daily)}` : `In play since ${localTime(created_at)}`,
      "Resume",
    ];
  }
  return [role === "host" ? "You are hosting" : "Others are still playing", "Watch"];
}
