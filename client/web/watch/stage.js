/** The stage shows live boards: a grid of the leaders, or the one or two that the viewer picks. */

import { leadersFirst } from "../race/playing/progress-bars.js";
import { select } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";
import { disambiguated, spokenName } from "../ui/people.js";
import { followable } from "./access.js";
import { BoardTile } from "./board-tile.js";
import { FollowedBoards } from "./followed-boards.js";
import { bestColumns, MAX_BOARDS, nextLineup } from "./grid.js";

/** @import { Room } from "../race/room.js" */
/** @import { BoardSource } from "./followed-boards.js" */

/**
 * @typedef {Pick<Room, "race" | "game" | "you" | "follow">
 *   & {session: BoardSource & {elapsedMs(): number}}} Watched
 */

const MAX_PICKED = 2;

/** A stage dispatches "change" after every update. */
export class Stage extends EventTarget {
  element = h("ul", { class: "stage", "aria-label": "Boards" });
  /** These menus pick the boards to enlarge, from all the players and not only the leaders. */
  picker = h("div", { class: "stage-picker" });

  #room;
  #size;
  #isInteractive;
  #among;
  #boards;
  /** @type {Map<string, BoardTile>} */
  #tiles = new Map();
  /** @type {string[]} */
  #leaders = [];
  /** @type {string[]} */
  #picked = [];
  #menus = ["Board to enlarge", "Second board"].map((label) =>
    select([], "", { "aria-label": label, onchange: () => this.#pickFromMenus() }),
  );
  #showOptions = ["The leaders", "Compare with…"].map((none, index) =>
    region(this.#menus[index], (/** @type {string[][]} */ players) =>
      [["", none], ...players].map(([value, name]) => h("option", { value }, name)),
    ),
  );

  /**
   * @param {Watched} room
   * @param {AbortSignal} signal
   * @param {{size?: number, isInteractive?: boolean, among?: string[]}} [options] With `among`, only
   *   those players are shown.
   */
  constructor(room, signal, { size = MAX_BOARDS, isInteractive = true, among } = {}) {
    super();
    this.#room = room;
    this.#size = size;
    this.#isInteractive = isInteractive;
    this.#among = among;
    this.picker.append(...this.#menus);
    this.#boards = new FollowedBoards(
      room.session,
      (player, board) => this.#tiles.get(player)?.showBoard(board),
      signal,
    );
    const resizes = new ResizeObserver(() => this.#fit());
    resizes.observe(this.element);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#pick([]));
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      for (const tile of this.#tiles.values()) tile.destroy();
    });
    room.follow(signal, () => this.#update());
  }

  /** Returns how many boards are shown. */
  get count() {
    return this.#tiles.size;
  }

  #update() {
    const { race, you, session } = this.#room;
    const open = followable(race, you).filter(
      ({ player }) => this.#among?.includes(player) ?? true,
    );
    const isOpen = (/** @type {string} */ id) => open.some(({ player }) => player === id);
    this.#leaders = nextLineup(this.#leaders, open, this.#size, session.elapsedMs());
    this.#picked = this.#picked.filter(isOpen);
    const shown = this.#picked.length ? this.#picked : this.#leaders;
    this.#arrange(shown);
    this.#boards.follow(shown);

    const ranking = disambiguated(race.standings).sort(leadersFirst);
    for (const entrant of ranking) {
      this.#tiles.get(entrant.player)?.showStanding(entrant, {
        place: entrant.place ?? 1 + ranking.findIndex((other) => !leadersFirst(other, entrant)),
        isLarge: shown.length <= MAX_PICKED,
        isPicked: this.#picked.includes(entrant.player),
        canPick: open.length > 1,
      });
    }
    const options = ranking
      .filter(({ player }) => isOpen(player))
      .sort((a, b) => a.name.localeCompare(b.name) || a.player.localeCompare(b.player))
      .map((entrant) => [entrant.player, spokenName(entrant)]);
    this.#updateMenus(options);
    this.dispatchEvent(new Event("change"));
  }

  /** Adds and removes tiles. The others stay in the page, so that they keep the focus. */
  #arrange(/** @type {string[]} */ shown) {
    const before = this.#tiles.size;
    for (const [player, tile] of this.#tiles) {
      if (shown.includes(player)) continue;
      tile.destroy();
      this.#tiles.delete(player);
    }
    for (const [index, player] of shown.entries()) {
      const toggle = this.#isInteractive ? () => this.#toggle(player) : undefined;
      const tile = this.#tiles.get(player) ?? new BoardTile(this.#room.game, toggle);
      this.#tiles.set(player, tile);
      const inPlace = this.element.children[index] ?? null;
      if (inPlace !== tile.element) this.element.insertBefore(tile.element, inPlace);
    }
    this.element.hidden = !shown.length;
    if (shown.length !== before) this.#fit();
  }

  #fit() {
    const { clientWidth: width, clientHeight: height, style, classList } = this.element;
    style.setProperty("--columns", `${bestColumns(this.count, { width, height })}`);
    classList.toggle("crowded", this.count > MAX_PICKED);
  }

  /** @param {string[][]} options */
  #updateMenus(options) {
    this.picker.hidden = options.length < 2;
    this.#menus[1].hidden = !this.#picked.length;
    this.#showOptions[0](options);
    this.#showOptions[1](options.filter(([player]) => player !== this.#picked[0]));
    for (const [index, menu] of this.#menus.entries()) {
      const value = this.#picked[index] ?? "";
      // Setting it again would disturb a menu that is open.
      if (menu.value !== value) menu.value = value;
    }
  }

  #pickFromMenus() {
    const [first, second] = this.#menus.map(({ value }) => value);
    this.#pick(first ? [...new Set([first, second].filter(Boolean))] : []);
  }

  /** @param {string} player */
  #toggle(player) {
    const others = this.#picked.filter((picked) => picked !== player);
    this.#pick(others.length < this.#picked.length ? others : [player]);
  }

  /** @param {string[]} players */
  #pick(players) {
    const hadFocus = this.element.contains(document.activeElement);
    this.#picked = players;
    this.#update();
    if (hadFocus && !this.element.contains(document.activeElement)) this.#menus[0].focus();
  }
}
