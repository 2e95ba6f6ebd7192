/** This module shows a rating, and how a race changed it. */

import { get } from "../app/api.js";
import { fetched } from "../race/parts.js";
import { h } from "../ui/dom.js";
import { figures, note } from "../ui/layout.js";

/** @import { Room, Component } from "../race/room.js" */

/** @param {number} rating @param {boolean} provisional */
export function ratingText(rating, provisional) {
  const mark = { class: "provisional", role: "img", "aria-label": "provisional" };
  return h("span", {}, rating, provisional && h("span", { ...mark, title: "Provisional" }, "?"));
}

/** @param {number} change */
export function changeText(change) {
  const sign = ["−", "±", "+"][Math.sign(change) + 1];
  return h("b", { class: "change", "data-sign": sign }, `${sign}${Math.abs(change)}`);
}

/** @type {Component} */
export function ratingSummary(room, signal) {
  const key = () => room.kind.rated && room.mine && room.race.status;
  return fetched(room, signal, key, () => ratingChange(room));
}

/** @param {Room} room */
async function ratingChange({ race, you }) {
  if (!you) return null;
  if (race.status !== "finished") return note("Your rating changes when the race is over.");
  const [{ ratings }, { changes }] = await Promise.all([
    get("players/{id}", { id: you }),
    get("players/{id}/ratings/{game}", { id: you, game: race.game }),
  ]);
  const own = changes.find(({ code }) => code === race.code);
  if (own) {
    const rating = ratingText(own.rating, ratings[race.game].provisional);
    return figures([["Your rating", [rating, " ", changeText(own.change)]]]);
  }
  if (race.standings.some(({ held_code, place }) => held_code && place === 1)) {
    return note("The winner’s result is held. No rating changes until it is released.");
  }
  return race.standings.every(({ moves }) => moves === 0) && note("No rating has changed.");
}
