/** Everyone's progress, as bars that keep their elements so that they can glide. */

import { h, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { labelledName, nameText } from "../ui/people.js";

/** @import { Standing } from "../app/types.js" */
/** @import { Room } from "./room.js" */

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {(leadersFirst: Standing[]) => Standing[]} [choose] which players to show, in order
 */
export function lanes(room, signal, choose = (all) => all) {
  const list = h("ol", { class: "lanes", "aria-label": "Progress" });
  /** @type {Map<string, Lane>} */
  const known = new Map();
  room.follow(signal, () => {
    const ranking = [...room.race.standings].sort(leadersFirst);
    const items = choose(ranking).map((standing) => {
      const lane = known.get(standing.player) ?? new Lane(standing, standing.player === room.you);
      known.set(standing.player, lane);
      const place =
        standing.place ?? 1 + ranking.findIndex((other) => !leadersFirst(other, standing));
      lane.show(standing, place, room.game.cards);
      return lane.element;
    });
    const same =
      items.length === list.children.length && items.every((item, n) => item === list.children[n]);
    if (!same) list.replaceChildren(...items);
  });
  return list;
}

/** @param {Standing} a @param {Standing} b */
function leadersFirst(a, b) {
  const last = Number.MAX_SAFE_INTEGER;
  return (a.place ?? last) - (b.place ?? last) || b.score - a.score;
}

class Lane {
  #place = h("span", { class: "lane-place" });
  #score = h("span", { class: "lane-score" });

  /** @param {Standing} standing @param {boolean} isMine */
  constructor(standing, isMine) {
    const who = isMine ? nameText("You") : labelledName(standing);
    const track = h("span", { class: "lane-track" });
    this.element = h(
      "li",
      { class: isMine ? "lane mine" : "lane" },
      this.#place,
      who,
      this.#score,
      track,
    );
  }

  /** @param {Standing} standing @param {number} place @param {number} cards */
  show({ state, score, time_ms }, place, cards) {
    const unfinished = state === "playing" ? `${score}` : `${score} · out`;
    this.#score.dataset.total = state === "playing" ? `/${cards}` : "";
    setText(this.#place, `${place}`);
    setText(this.#score, state === "won" ? `✓ ${clock(time_ms ?? 0)}` : unfinished);
    this.element.dataset.state = state;
    this.element.style.setProperty("--done", `${score / cards}`);
  }
}
