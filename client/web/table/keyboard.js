/**
 * This module handles the keyboard. The arrows move a cursor from pile to pile, and every pile has
 * a key of its own.
 */

import { isCell, isTableau } from "../rules/board.js";
import { runLength } from "../rules/check.js";
import { destinations } from "../rules/destinations.js";
import { canGoHome } from "../rules/moves.js";
import { isMeantElsewhere, shortcutOf } from "../ui/keys.js";
import { describeGroup, describePile } from "./words.js";

/** @import { Group } from "../rules/destinations.js" */
/** @import { Game } from "../types.js" */
/** @import { BoardView } from "./board-view.js" */
/** @import { MoveController } from "./move-controller.js" */
/** @import { Announcer } from "./announcer.js" */

/** @param {string} pile @returns {string | undefined} */
export function keyOf(pile) {
  const number = Number(pile.slice(1));
  if (isTableau(pile)) return String(number % 10);
  if (isCell(pile)) return "qwertyiop"[number - 1]; // U is for undo.
  return { stock: "d", waste: "w", reserve: "r" }[pile];
}

export class Keyboard {
  #game;
  #view;
  #controller;
  #announcer;
  #commands;
  /** @type {Group} */
  #cursor = { pile: "t1", count: 1 };
  /**
   * This is true if the selected pile was named by its key, which leaves open how many cards are
   * meant.
   */
  #anyCount = false;

  /**
   * @param {Game} game
   * @param {BoardView} view
   * @param {MoveController} controller
   * @param {Announcer} announcer
   * @param {Record<string, (() => void) | undefined>} commands This maps further keys to what they
   *   do.
   * @param {AbortSignal} signal
   */
  constructor(game, view, controller, announcer, commands, signal) {
    this.#game = game;
    this.#view = view;
    this.#controller = controller;
    this.#announcer = announcer;
    this.#commands = commands;
    view.felt.setAttribute("role", "application");
    view.felt.setAttribute("aria-label", `${game.name} table. Press question mark for the keys.`);
    for (const [pile, { element, label }] of Object.entries(view.slots)) {
      const key = keyOf(pile);
      // A pile whose number is its key needs no reminder.
      if (key && label && pile !== `t${key}`) label.dataset.key = key.toUpperCase();
      element.setAttribute("role", "button");
      element.addEventListener("focus", () => this.#follow(pile), { signal });
      // A screen reader presses a button with a click that no pointer made.
      element.addEventListener("click", (event) => event.detail === 0 && this.#byKey(pile), {
        signal,
      });
    }
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    view.felt.addEventListener("pointerdown", () => this.#hideCursor(), { signal });
    view.felt.addEventListener(
      "focusout",
      ({ relatedTarget }) =>
        view.felt.contains(/** @type {Node} */ (relatedTarget)) || this.#hideCursor(),
      { signal },
    );
  }

  /** Brings the piles' labels and the cursor up to date with the board. */
  refresh() {
    const { pile, count } = this.#cursor;
    this.#cursor = { pile, count: Math.min(count, this.#deepest(pile)) };
    this.#view.mark("cursor", [this.#cursor]);
    for (const [name, { element }] of Object.entries(this.#view.slots)) {
      element.tabIndex = name === pile ? 0 : -1;
      element.setAttribute("aria-label", describePile(this.#game, this.#controller.board, name));
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (isMeantElsewhere(event)) return;
    const key = shortcutOf(event);
    if ((event.ctrlKey || event.metaKey) && (key !== "z" || event.shiftKey)) return;
    const job = this.#commands[key] ?? (this.#controller.active && this.#jobFor(key));
    if (!job) return;
    event.preventDefault();
    if (!event.repeat || /^(arrow.*|u|z)$/.test(key)) job();
  }

  /** @param {string} key @returns {(() => void) | undefined} */
  #jobFor(key) {
    const named = this.#game.piles.find((pile) => keyOf(pile) === key);
    if (named) return () => this.#byKey(named);
    return {
      arrowleft: () => this.#moveHorizontally(-1),
      arrowright: () => this.#moveHorizontally(1),
      arrowup: () => this.#moveVertically(1),
      arrowdown: () => this.#moveVertically(-1),
      enter: () => this.#atCursor("send"),
      " ": () => this.#atCursor("hold"),
      escape: () => this.#controller.release(),
      f: () => this.#putAway("f"),
      c: () => this.#putAway("c"),
    }[key];
  }

  /** @param {string} pile */
  #byKey(pile) {
    const { selected } = this.#controller;
    if (pile === "stock") {
      this.#controller.play({ type: "draw" });
    } else if (!selected) {
      this.#anyCount = this.#controller.pickUp({ pile, count: 1 });
    } else if (selected.pile !== pile) {
      this.#controller.putOn(pile, { anyCount: this.#anyCount });
    } else {
      this.#controller.send(this.#anyCount ? this.#likeliestGroup(pile) : selected);
    }
    this.#moveCursor({ pile, count: 1 });
  }

  /** @param {"send" | "hold"} intent */
  #atCursor(intent) {
    const { selected } = this.#controller;
    const cursor = this.#cursor;
    this.#moveCursor(cursor);
    if (selected && selected.pile !== cursor.pile && cursor.pile !== "stock") {
      this.#controller.putOn(cursor.pile, { anyCount: this.#anyCount });
    } else if (intent === "send" || cursor.pile === "stock") {
      this.#controller.send(cursor);
    } else if (selected) {
      this.#controller.release();
    } else {
      this.#anyCount = false;
      this.#controller.pickUp(cursor);
    }
  }

  /** @param {"f" | "c"} place */
  #putAway(place) {
    if (this.#controller.selected || this.#controller.pickUp(this.#cursor))
      this.#controller.putOn(place);
  }

  /**
   * Moves the cursor along the rows as they lie, and wraps around at the end.
   * @param {number} by
   */
  #moveHorizontally(by) {
    const ring = Object.keys(this.#view.layout.slots);
    const pile = ring[(ring.indexOf(this.#cursor.pile) + by + ring.length) % ring.length];
    this.#moveCursor({ pile, count: 1 });
  }

  /**
   * Moves the cursor up or down. Up takes in more of a sequence, and past its end leaves the
   * tableau.
   * @param {number} by
   */
  #moveVertically(by) {
    const { pile } = this.#cursor;
    const { selected } = this.#controller;
    const count = this.#cursor.count + by;
    const neighbour = this.#nearestPile(pile, by);
    if (count >= 1 && count <= this.#deepest(pile) && (!selected || selected.pile === pile)) {
      this.#moveCursor({ pile, count });
      this.#anyCount = false;
      if (selected) this.#controller.pickUp(this.#cursor);
      else this.#announcer.announce(describeGroup(this.#controller.board, this.#cursor));
    } else if (neighbour) {
      this.#moveCursor({ pile: neighbour, count: 1 });
    } else {
      // Down at a pile's top card means one card, and no more.
      this.#anyCount = false;
      this.#moveCursor(this.#cursor);
    }
  }

  /**
   * Returns the pile most nearly straight above another, or below it.
   * @param {string} pile
   * @param {number} up It is 1 for up and -1 for down.
   */
  #nearestPile(pile, up) {
    const { slots, card } = this.#view.layout;
    const { x, y } = slots[pile];
    /** @param {string} name */
    const columnsAway = (name) => Math.round(Math.abs(slots[name].x - x) / card.width);
    return Object.keys(slots)
      .filter((name) => (y - slots[name].y) * up > 0)
      .sort((a, b) => columnsAway(a) - columnsAway(b) || (slots[b].y - slots[a].y) * up)
      .at(0);
  }

  /**
   * Returns the top card if it is hinted or can go home, or else the longest group with somewhere
   * to go.
   * @param {string} pile
   */
  #likeliestGroup(pile) {
    const { board } = this.#controller;
    const topCard = this.#controller.isHinted({ pile, count: 1 }) || canGoHome(board, pile);
    for (let count = topCard ? 1 : this.#deepest(pile); count > 1; count -= 1) {
      if (destinations(this.#game, board, { pile, count }).length) return { pile, count };
    }
    return { pile, count: 1 };
  }

  /** @param {string} pile */
  #deepest(pile) {
    return isTableau(pile) ? runLength(this.#game, this.#controller.board[pile]) : 1;
  }

  /** @param {Group} cursor */
  #moveCursor(cursor) {
    this.#cursor = cursor;
    this.refresh();
    this.#view.felt.classList.add("keyed");
    this.#view.slots[cursor.pile].element.focus({ preventScroll: true });
  }

  /**
   * Moves the cursor to a pile that got the focus by Tab or from a screen reader.
   * @param {string} pile
   */
  #follow(pile) {
    if (!this.#view.slots[pile].element.matches(":focus-visible")) return;
    if (pile === this.#cursor.pile) this.#view.felt.classList.add("keyed");
    else this.#moveCursor({ pile, count: 1 });
  }

  /** Hides the cursor until the next key. */
  #hideCursor() {
    this.#anyCount = false;
    this.#view.felt.classList.remove("keyed");
  }
}
