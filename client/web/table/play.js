/**
 * The table shows a session's board, and connects the pointer, keys, toolbar and messages to it.
 */

import { isOn, prefer } from "../app/preferences.js";
import { cardsHome } from "../rules/board.js";
import { finishingMoves, searchMovesLeft } from "../rules/endgame.js";
import { play } from "../sound/play.js";
import { h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { Announcer } from "./announcer.js";
import { BoardView } from "./board-view.js";
import { celebrate } from "./celebration.js";
import { Keyboard } from "./keyboard.js";
import { MoveController } from "./move-controller.js";
import { Pointer } from "./pointer.js";
import { openRules } from "./rules-dialog.js";
import { Toolbar } from "./toolbar.js";
import { describeChange } from "./words.js";

/** @import { RaceSession } from "../live/session.js" */
/** @import { Action, Board, HouseRules } from "../types.js" */
/** @import { Switch } from "./toolbar.js" */

/**
 * The table needs this much of a session.
 * @typedef {EventTarget & {standing: {state: string} | null}
 *   & Pick<RaceSession, "game" | "board" | "history" | "playing" | "waiting" | "houseRules" | "act">
 * } TableSession
 */

const FRAME_MS = 17;
const LANDING_MS = 250;
/** The search for a way forward waits for a pause in play. */
const LOOK_AHEAD_MS = 300;

const RESTART_WARNING = "press Restart again to go back to the deal";

const DEAD_ENDS = { none: "no move is left", futile: "no move is left that leads anywhere" };

const WAITING = {
  undo: "one undo is waiting for the server",
  restart: "the restart is waiting for the server",
  win: "all the cards are home. The win counts once the server has stored it",
};

const SWITCH_MESSAGES = {
  autoPlay: ["auto-play is off", "auto-play is on: safe cards go home after each move"],
  oneTap: ["tap a card, then tap where it goes", "a tap sends a card to its best place"],
};

/** @param {HouseRules} rules */
function wayOut({ undo, restart }) {
  if (undo) return restart ? "Undo or restart" : "Undo some moves";
  return restart ? "Restart to try again" : "Resign to keep your score";
}

export class Table {
  #session;
  #frame;
  #area;
  #view;
  #announcer;
  #controller;
  #keyboard;
  #toolbar;
  #closing = new AbortController();
  /** @type {Board | null} */
  #shown = null;
  #renderDue = false;
  #lookAheadTimer = 0;
  #deadEnd = "";
  /** The moving cards will have landed at this time, by `performance.now()`. */
  #landedAt = 0;
  #celebrated = false;

  /**
   * Fills `element`, which needs a size of its own. There need not be a board yet.
   * @param {HTMLElement} element @param {TableSession} session
   * @param {() => void} [onHint] If it is given, a Hint button calls it.
   * @param {() => void} [onReact] If it is given, a React button calls it.
   */
  constructor(element, session, onHint, onReact) {
    const { game } = session;
    const { signal } = this.#closing;
    this.#session = session;
    const notices = h("div", { class: "table-notices" });
    this.#area = h("div", { class: "table-area" });
    const grid = h("div", { class: "table-play" }, this.#area);
    this.#frame = element.appendChild(h("div", { class: "table-frame" }, grid));
    const commands = {
      undo: () => this.#controller.play({ type: "undo" }),
      restart: (/** @type {Event} */ click) => this.#restart(click),
      finish: () => this.#finish(),
      rules: () => openRules(game),
      toggle: (/** @type {Switch} */ name) => this.#toggle(name),
      hint: onHint && (() => session.playing && onHint()),
      react: onReact,
    };
    this.#announcer = new Announcer(notices);
    this.#toolbar = new Toolbar(grid, notices, commands);
    this.#view = new BoardView(this.#area, game);
    this.#area.append(notices);
    this.#controller = new MoveController(session, this.#view, this.#announcer);
    const { undo, finish, hint, rules } = commands;
    const keys = { u: undo, z: undo, a: finish, h: hint, "?": rules };
    this.#keyboard = new Keyboard(
      game,
      this.#view,
      this.#controller,
      this.#announcer,
      keys,
      signal,
    );
    new Pointer(this.#view, this.#controller, signal);

    session.addEventListener("change", () => this.#renderSoon(), { signal });
    session.addEventListener(
      "refused",
      (event) => this.#announcer.showMessage(/** @type {CustomEvent} */ (event).detail.message),
      { signal },
    );
    this.#render();
  }

  /** Marks an action on the cards, and a tap on them then makes it. @param {Action} action */
  markHint(action) {
    return this.#controller.markHint(action);
  }

  /** Marks an action and names it. @param {Action} action @param {string | null} [reason] */
  showHint(action, reason) {
    const words = this.markHint(action);
    if (words)
      this.#announcer.showMessage(`hint: ${words}${reason ? `. ${sentence(reason)}` : ""}`);
  }

  destroy() {
    this.#closing.abort();
    clearTimeout(this.#lookAheadTimer);
    this.#announcer.clearMessage();
    this.#view.destroy();
    this.#frame.remove();
  }

  /** Renders before the next paint, and only once for a whole burst of actions. */
  #renderSoon() {
    if (this.#renderDue) return;
    this.#renderDue = true;
    queueMicrotask(() => {
      this.#renderDue = false;
      if (!this.#closing.signal.aborted) this.#render();
    });
  }

  #render() {
    const { board, history, playing, standing } = this.#session;
    if (board && JSON.stringify(board) !== JSON.stringify(this.#shown)) this.#show(board);
    if (standing?.state === "won") this.#celebrate();
    this.#showStatus();
    this.#controller.refresh();
    this.#keyboard.refresh();
    this.#frame.classList.toggle("in-play", playing);
    this.#view.felt.classList.toggle("no-redeal", history?.redealsLeft === 0);
    const canUndo = playing && Boolean(history?.canUndo);
    const canFinish = Boolean(this.#finishingMoves()?.length);
    this.#toolbar.update({ playing, canUndo, canFinish }, this.#session.houseRules);
  }

  /** @param {Board} board */
  #show(board) {
    const { game, history } = this.#session;
    const before = this.#shown;
    this.#shown = board;
    this.#controller.dropHint();
    const cascadeMs = this.#view.show(board, { dealing: !history?.canUndo });
    const sound = !before ? "deal" : cardsHome(board) > cardsHome(before) ? "home" : "card";
    // A sound takes milliseconds to set up, so the cards are drawn first.
    if (before || !history?.canUndo) setTimeout(() => play(sound), FRAME_MS);
    const sentences = before ? describeChange(game, before, board) : ["the cards are on the table"];
    for (const words of sentences) this.#announcer.announce(words);

    this.#landedAt = performance.now() + cascadeMs + LANDING_MS;
    this.#deadEnd = "";
    clearTimeout(this.#lookAheadTimer);
    this.#lookAheadTimer = window.setTimeout(() => this.#lookAhead(), LOOK_AHEAD_MS);
  }

  /** Announces the win, which is done only once the server has stored it. */
  #celebrate() {
    if (this.#celebrated) return;
    this.#celebrated = true;
    this.#announcer.announce("solved");
    const stop = celebrate(this.#view, this.#area, Math.max(this.#landedAt - performance.now(), 0));
    this.#closing.signal.addEventListener("abort", stop);
  }

  #showStatus() {
    const { playing, waiting } = this.#session;
    this.#announcer.setStatus(waiting ? WAITING[waiting] : playing ? this.#deadEnd : "");
  }

  /** @param {ReturnType<typeof searchMovesLeft>} [search] It goes on from where it yielded. */
  #lookAhead(search) {
    const { game, history, playing } = this.#session;
    if (!playing || !history) return;
    search ??= searchMovesLeft(game, history);
    const { done, value: left } = search.next();
    if (!done) {
      this.#lookAheadTimer = window.setTimeout(() => this.#lookAhead(search), 0);
      return;
    }
    this.#deadEnd =
      left === "open" ? "" : `${DEAD_ENDS[left]}. ${wayOut(this.#session.houseRules)}`;
    this.#showStatus();
    if (this.#finishingMoves()?.length)
      this.#announcer.announce("the rest is forced: press A to finish");
  }

  /** Finish is a form of auto-play, so the same house rule forbids it. */
  #finishingMoves() {
    const { game, history, playing, houseRules } = this.#session;
    return playing && history && houseRules.auto ? finishingMoves(game, history) : null;
  }

  #finish() {
    for (const action of this.#finishingMoves() ?? []) this.#session.act(action);
  }

  /**
   * Restarts on a second press while the warning shows, since a restart cannot be undone.
   * @param {Event} click
   */
  #restart(click) {
    if (!this.#controller.active || !this.#session.history?.canUndo) return;
    // The second half of a double tap comes before anyone has read the warning.
    const doubled = click instanceof UIEvent && click.detail === 2;
    if (this.#announcer.isShowing("restart") && !doubled)
      this.#controller.play({ type: "restart" });
    else this.#announcer.showMessage(RESTART_WARNING, "restart");
  }

  /** @param {Switch} name */
  #toggle(name) {
    prefer(name, isOn(name) ? "off" : "on");
    this.#announcer.showMessage(SWITCH_MESSAGES[name][Number(isOn(name))]);
    this.#render();
  }
}
