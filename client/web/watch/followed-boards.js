import { applyChanges } from "../rules/board.js";

/** @import { Board, FromServer } from "../types.js" */

/**
 * A session passes on the messages about boards as "watch" events.
 * @typedef {EventTarget & {follow(players: string[]): void}} BoardSource
 */

/** This class keeps the boards of some players up to date, across reconnects too. */
export class FollowedBoards {
  /** @type {Map<string, Board>} */
  #boards = new Map();
  /** @type {string[]} */
  #wanted = [];
  #asked = "";
  #session;
  #onBoard;

  /**
   * @param {BoardSource} session
   * @param {(player: string, board: Board) => void} onBoard
   * @param {AbortSignal} signal
   */
  constructor(session, onBoard, signal) {
    this.#session = session;
    this.#onBoard = onBoard;
    const receive = (/** @type {Event} */ event) =>
      this.#receive(/** @type {CustomEvent} */ (event).detail);
    session.addEventListener("watch", receive, { signal });
    signal.addEventListener("abort", () => this.follow([]));
  }

  /** Follows these players and no others. @param {string[]} players */
  follow(players) {
    this.#wanted = players;
    for (const player of this.#boards.keys()) {
      if (!players.includes(player)) this.#boards.delete(player);
    }
    const asking = [...players].sort().join();
    if (asking === this.#asked) return;
    this.#asked = asking;
    this.#session.follow(players);
  }

  /** @param {FromServer} message */
  #receive(message) {
    if (message.type === "board") {
      this.#set(message.player, message.board);
    } else if (message.type === "board_diff") {
      const board = this.#boards.get(message.player);
      if (board) this.#set(message.player, applyChanges(board, message.changes));
    } else {
      // A new socket follows nobody. After a refusal, the race's next change says whom to ask for.
      this.#asked = "";
      if (message.type === "snapshot") this.follow(this.#wanted);
    }
  }

  /** @param {string} player @param {Board} board */
  #set(player, board) {
    if (!this.#wanted.includes(player)) return;
    this.#boards.set(player, board);
    this.#onBoard(player, board);
  }
}
