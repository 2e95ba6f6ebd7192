/**
 * This module shows everyone's progress. The bars keep their elements, so that CSS can animate
 * them.
 */

import { h, region, setText } from "../../ui/dom.js";
import { clock } from "../../ui/format.js";
import { disambiguated, labelledName, namesakeTag, nameText } from "../../ui/people.js";

/** @import { Standing } from "../../types.js" */
/** @import { Named } from "../../ui/people.js" */
/** @import { Room } from "../room.js" */

/**
 * @param {Pick<Room, "race" | "game" | "you" | "follow">} room
 * @param {AbortSignal} signal
 * @param {(leadersFirst: Standing[]) => Standing[]} [choose] It picks and orders the players to
 *   show.
 */
export function progressBars(room, signal, choose = (all) => all) {
  const list = h("ol", { class: "progress-bars", "aria-label": "Progress" });
  /** @type {Map<string, ProgressBar>} */
  const known = new Map();
  room.follow(signal, () => {
    const ranking = disambiguated(room.race.standings).sort(leadersFirst);
    const items = choose(ranking).map((standing) => {
      const bar = known.get(standing.player) ?? new ProgressBar(standing.player === room.you);
      known.set(standing.player, bar);
      const place =
        standing.place ?? 1 + ranking.findIndex((other) => !leadersFirst(other, standing));
      bar.show(standing, place, room.game.cards);
      return bar.element;
    });
    const same =
      items.length === list.children.length && items.every((item, n) => item === list.children[n]);
    if (!same) list.replaceChildren(...items);
  });
  return list;
}

/** @param {Standing} a @param {Standing} b */
export function leadersFirst(a, b) {
  const last = Number.MAX_SAFE_INTEGER;
  return (a.place ?? last) - (b.place ?? last) || b.score - a.score;
}

class ProgressBar {
  #place = h("span", { class: "progress-bar-place" });
  #score = h("span", { class: "progress-bar-score" });

  #showName;

  /** @param {boolean} isMine */
  constructor(isMine) {
    const who = h("span", { class: "progress-bar-who" });
    this.#showName = region(who, (/** @type {Named} */ named) =>
      isMine ? nameText("You") : [labelledName(named), namesakeTag(named)],
    );
    const track = h("span", { class: "progress-bar-track" });
    this.element = h(
      "li",
      { class: isMine ? "progress-bar mine" : "progress-bar" },
      this.#place,
      who,
      this.#score,
      track,
    );
  }

  /** @param {Standing & Named} standing @param {number} place @param {number} cards */
  show({ player, name, kind, bot_account, tag, state, score, time_ms }, place, cards) {
    this.#showName({ player, name, kind, bot_account, tag });
    const unfinished = state === "playing" ? `${score}` : `${score} · out`;
    this.#score.dataset.total = state === "playing" ? `/${cards}` : "";
    setText(this.#place, `${place}`);
    setText(this.#score, state === "won" ? `✓ ${clock(time_ms ?? 0)}` : unfinished);
    this.element.dataset.state = state;
    this.element.style.setProperty("--done", `${score / cards}`);
  }
}
