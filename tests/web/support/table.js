/** This module opens the client's real table and session, and uses them as a player would. */

import { prefer } from "../../../client/web/app/preferences.js";
import { RaceSession } from "../../../client/web/live/session.js";
import { keyOf } from "../../../client/web/table/keyboard.js";
import { layOut } from "../../../client/web/table/layout.js";
import { Table } from "../../../client/web/table/play.js";
import { Element, fire } from "./elements.js";
import { engine } from "./engine.js";
import { CODE, startServer } from "./server.js";

/** These are about the sizes of the felt on each kind of screen. */
const SIZES = {
  phone: { width: 360, height: 540 },
  landscape: { width: 580, height: 330 },
  desktop: { width: 1280, height: 690 },
};

/** Opens a table with auto-play off. Without a deal number, the deal is that of `table.win`. */
export async function practise(gameId, { number, size = "desktop", houseRules } = {}) {
  const win = await engine("win", gameId);
  const server = await startServer(gameId, number ? { number } : win.deal);
  Object.assign(server.houseRules, houseRules);
  Element.size = SIZES[size];
  prefer("autoPlay", "off");
  const table = new Player(server, win);
  await table.open();
  return table;
}

class Player {
  /** This lists the messages of the session's "error" events, which the race page shows. */
  errors = [];
  #table;

  constructor(server, win) {
    this.server = server;
    this.win = win;
  }

  async open() {
    this.session = new RaceSession(CODE, this.server.game);
    this.session.addEventListener("error", ({ detail }) => this.errors.push(detail.message));
    this.#table = new Table(document.body, this.session);
    this.felt = document.querySelector(".felt");
    await this.server.settle();
  }

  /** Leaves the race page. */
  close() {
    this.#table.destroy();
    this.session.close();
  }

  showHint(action) {
    this.#table.showHint(action);
  }

  get message() {
    return document.querySelector(".table-message").textContent;
  }

  get announcements() {
    return document.querySelector(".table-log").textContent;
  }

  /** Returns each pile's cards as they are drawn, from the bottom up. */
  get cards() {
    const piles = Object.fromEntries(this.server.game.piles.map((pile) => [pile, []]));
    const elements = this.felt.querySelectorAll(".playing-card");
    for (const { dataset, style } of elements.sort((a, b) => a.style.zIndex - b.style.zIndex)) {
      const [x, y] = style.transform.match(/-?[\d.]+/g).map(Number);
      piles[dataset.in].push({ name: dataset.card, x, y });
    }
    return piles;
  }

  get board() {
    const names = (cards) => cards.map(({ name }) => name);
    return Object.fromEntries(Object.entries(this.cards).map(([pile, all]) => [pile, names(all)]));
  }

  get layout() {
    return layOut(this.server.game, Element.size, false);
  }

  /** Returns the top card of each of these piles, or null for an empty one. */
  tops(...piles) {
    const { board } = this;
    return piles.map((pile) => board[pile].at(-1) ?? null);
  }

  /** Returns a point on the strip of a card that shows however it is covered. */
  spot(pile, count = 1) {
    const { slots, card } = this.layout;
    const { x, y } = this.cards[pile].at(-count) ?? slots[pile];
    return { x: x + card.width / 2, y: y + 5 };
  }

  button(name) {
    return document.querySelectorAll("button").find(({ textContent }) => textContent === name);
  }

  async click(name) {
    fire(this.button(name), "click", { detail: 1 });
    await this.server.settle();
  }

  async pointer(type, { x, y }, pointerType = "touch") {
    const pointer = { pointerId: 1, pointerType, isPrimary: true, button: 0 };
    fire(this.felt, `pointer${type}`, { ...pointer, clientX: x, clientY: y });
    await this.server.settle();
  }

  async tapAt(point, pointerType) {
    await this.pointer("down", point, pointerType);
    await this.pointer("up", point, pointerType);
  }

  /** Taps each pile in turn, too slowly for a double tap. */
  async tap(...piles) {
    for (const pile of piles) {
      await this.tapAt(this.spot(pile));
      await this.server.wait(400);
    }
  }

  async drag(start, end) {
    await this.pointer("down", start, "mouse");
    await this.pointer("move", end, "mouse");
    await this.pointer("up", end, "mouse");
  }

  async press(key, properties = {}) {
    fire(document, "keydown", { key, code: "", ...properties });
    await this.server.settle();
  }

  async keys(...keys) {
    for (const key of keys) await this.press(key);
  }

  async byKeys({ type, from, to, count }) {
    if (type === "draw") return this.keys("d");
    const exactly = count > 1 ? Array(count - 1).fill("ArrowUp") : ["ArrowDown"];
    const choice = from[0] === "t" && to[0] === "t" ? exactly : [];
    return this.keys(keyOf(from), ...choice, keyOf(to) ?? to[0]);
  }

  /** Needs One tap to be off. */
  async byTaps({ type, from, to, count }) {
    if (type === "draw") return this.tapAt(this.spot("stock"));
    const [source, target] = [this.spot(from, count), this.spot(to)];
    await this.tapAt(source);
    await this.tapAt(target);
  }

  /** Plays a part of the win by keys, and returns the engine's board after it. */
  async play(start, stop) {
    for (const action of this.win.actions.slice(start, stop)) await this.byKeys(action);
    return this.win.views[stop];
  }
}
