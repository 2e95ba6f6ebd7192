import { cardsHome } from "../rules/board.js";
import { mountBoard } from "../table/board-view.js";
import { h, setText } from "../ui/dom.js";
import { messageOf, toast } from "../ui/toast.js";
import { playerMenu } from "./player-menu.js";
import { Recording } from "./recording.js";

/** @import { Board, Game, RaceView } from "../types.js" */

/**
 * This class shows one board of a replay, with the choice of whose it is. It dispatches "change"
 * for a new player.
 */
export class ReplayBoard extends EventTarget {
  #game;
  #view;
  #caption = h("span", { class: "muted" });
  /** @type {Board | null} */
  #shown = null;

  /**
   * @param {RaceView} race @param {Game} game @param {string} player @param {Recording} recording
   */
  constructor(race, game, player, recording) {
    super();
    this.#game = game;
    this.recording = recording;
    const players = playerMenu(race.standings, player, "Player");
    const review = h("a", {}, "Review");
    const linkReview = () => review.setAttribute("href", `r/${race.code}/review/${players.value}`);
    players.addEventListener("change", linkReview);
    linkReview();
    players.addEventListener("change", () => this.#switchTo(race.code, players));
    const board = h("div", { class: "replay-board" });
    this.#view = mountBoard(board, game);
    this.element = h(
      "div",
      { class: "replay-screen" },
      h("div", { class: "spread" }, players, this.#caption, review),
      board,
    );
  }

  /** @param {number} moves */
  show(moves) {
    const board = this.recording.boards[moves];
    if (board === this.#shown) return;
    this.#shown = board;
    this.#view.show(board);
    const total = this.recording.times.length;
    setText(this.#caption, `Move ${moves} of ${total} · ${cardsHome(board)}/${this.#game.cards}`);
  }

  destroy() {
    this.#view.destroy();
  }

  /** @param {string} code @param {HTMLSelectElement} players */
  async #switchTo(code, players) {
    const player = players.value;
    try {
      const recording = await Recording.load(code, player);
      if (players.value !== player) return;
      this.recording = recording;
      this.dispatchEvent(new Event("change"));
    } catch (error) {
      toast(messageOf(error));
    }
  }
}
