/** This module handles taps, holds and drags by mouse, pen and touch. */

import { isOn } from "../app/preferences.js";
import { isFoundation, isTableau } from "../rules/board.js";
import { UNSEEN } from "../rules/cards.js";
import { distance } from "./layout.js";

/** @import { Group } from "../rules/destinations.js" */
/** @import { BoardView } from "./board-view.js" */
/** @import { MoveController } from "./move-controller.js" */
/** @import { Point } from "./layout.js" */

/**
 * @typedef {object} Press
 * @property {number} pointer
 * @property {Group} group
 * @property {string | undefined} card This was the group's lowest card when it was pressed.
 * @property {Point} start
 * @property {number} at
 * @property {"down" | "holding" | "dragging"} stage
 */

const DRAG_FROM_PX = 5;
const HOLD_MS = 450;
/** A quick press that slips no further than this was meant as a tap. */
const SLIP = { px: 14, ms: 250 };
/** A press this soon after a release, and this near it, is the second half of a double tap. */
const DOUBLE_TAP = { ms: 300, fingerPx: 24, mousePx: 5 };
/**
 * A card lands on a pile within `REACH`, and a pile that would take it counts as `PULL` nearer.
 * Both are in card widths.
 */
const REACH = 0.9;
const PULL = 0.42;

export class Pointer {
  #view;
  #controller;
  /** @type {Press | null} */
  #press = null;
  #holdTimer = 0;
  /** This is the last tap that moved cards. */
  #lastMove = { at: -Infinity, x: 0, y: 0 };

  /** @param {BoardView} view @param {MoveController} controller @param {AbortSignal} signal */
  constructor(view, controller, signal) {
    this.#view = view;
    this.#controller = controller;
    const { felt } = view;
    felt.addEventListener("pointerdown", (event) => this.#down(event), { signal });
    felt.addEventListener("pointermove", (event) => this.#move(event), { signal });
    felt.addEventListener("pointerup", (event) => this.#up(event), { signal });
    felt.addEventListener("pointercancel", (event) => this.#cancel(event), { signal });
    felt.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    signal.addEventListener("abort", () => this.#end());
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0 || !this.#controller.active) return;
    const start = this.#pointOf(event);
    const group = this.#view.groupAt(start) ?? this.#columnAt(start);
    if (group?.pile === "stock") {
      this.#controller.send(group);
    } else if (this.#press && !event.isPrimary) {
      // A second finger leaves the first one's cards alone.
    } else if (!group) {
      this.#controller.release();
    } else {
      this.#end();
      const card = this.#controller.board[group.pile].at(-group.count);
      const at = event.timeStamp;
      this.#press = { pointer: event.pointerId, group, card, start, at, stage: "down" };
      this.#view.felt.setPointerCapture(event.pointerId);
      if (!this.#controller.selected)
        this.#holdTimer = window.setTimeout(() => this.#lift("holding"), HOLD_MS);
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    const offset = this.#offsetOf(event, press);
    if (press.stage !== "dragging") {
      if (Math.hypot(offset.x, offset.y) < DRAG_FROM_PX) return;
      const puttingDown =
        this.#controller.selected && this.#controller.selected.pile !== press.group.pile;
      if (puttingDown && Math.hypot(offset.x, offset.y) < SLIP.px) return;
      this.#lift("dragging");
    }
    if (!this.#controller.selected) return;
    this.#view.carry({ ...press.group, offset });
    const pile = this.#landing(press.group, offset);
    this.#view.mark(
      "landing",
      pile && this.#controller.targets.includes(pile) ? [{ pile, count: 1 }] : [],
    );
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    // Measuring after a change would force a layout.
    const offset = this.#offsetOf(event, press);
    this.#end();
    // On a busy device the hold's timer can run before a quick release is delivered.
    const falseHold = press.stage === "holding" && event.timeStamp - press.at < HOLD_MS / 2;
    if (falseHold) this.#controller.release();
    if (falseHold || press.stage === "down") this.#tap(event, press);
    if (press.stage !== "dragging" || !this.#controller.selected) return;

    const slipped =
      Math.hypot(offset.x, offset.y) < SLIP.px && event.timeStamp - press.at < SLIP.ms;
    const pile = this.#landing(press.group, offset);
    if (!slipped && pile && pile !== press.group.pile) {
      this.#controller.putOn(pile);
    } else {
      this.#controller.release();
      if (slipped) this.#tap(event, press);
    }
  }

  /** @param {PointerEvent} event */
  #cancel(event) {
    if (this.#press?.pointer !== event.pointerId) return;
    this.#end();
    this.#controller.release();
  }

  /** @param {PointerEvent} event @param {Press} press */
  #tap(event, press) {
    const { group, start } = press;
    if (!this.#controller.selected && !this.#stillThere(press)) return;
    // The second half of a double tap would send the card underneath.
    const { at, x, y } = this.#lastMove;
    const reach = event.pointerType === "mouse" ? DOUBLE_TAP.mousePx : DOUBLE_TAP.fingerPx;
    if (press.at - at < DOUBLE_TAP.ms && Math.hypot(start.x - x, start.y - y) < reach) return;
    const before = this.#controller.board;
    this.#controller.tap(group);
    // With One tap off the second half only picks a card up.
    const moved = isOn("oneTap") && this.#controller.board !== before;
    this.#lastMove = { ...start, at: moved ? event.timeStamp : -Infinity };
  }

  /** @param {"holding" | "dragging"} stage */
  #lift(stage) {
    const press = this.#press;
    if (!press) return;
    clearTimeout(this.#holdTimer);
    press.stage = stage;
    if (this.#stillThere(press) && this.#controller.pickUp(press.group)) return;
    this.#controller.release();
    this.#end();
  }

  #end() {
    clearTimeout(this.#holdTimer);
    this.#press = null;
    this.#view.mark("landing", []);
  }

  /**
   * Returns whether the pressed card is still there, since an answer from the server may change its
   * pile.
   * @param {Press} press
   */
  #stillThere({ group, card }) {
    return this.#controller.board[group.pile].at(-group.count) === card || card === UNSEEN;
  }

  /**
   * Returns the pile that dragged cards would be dropped on.
   * @param {Group} group @param {Point} offset
   */
  #landing(group, offset) {
    const { x, y, width, height } = this.#view.rectOf(group);
    const centre = { x: x + offset.x + width / 2, y: y + offset.y + height / 2 };
    const { targets } = this.#controller;
    const goesHome = targets.some(isFoundation);
    const [nearest] = Object.keys(this.#view.slots)
      .map((pile) => {
        const away = distance(centre, this.#dropZone(pile)) / width;
        const wanted = targets.includes(pile) || (goesHome && isFoundation(pile));
        return { pile, away, score: wanted ? away - PULL : away };
      })
      .filter(({ away }) => away < REACH)
      .sort((a, b) => a.score - b.score);
    return nearest?.pile;
  }

  /**
   * Returns the target whose column holds the point. Selected cards can be put down anywhere in it.
   * @param {Point} point
   */
  #columnAt(point) {
    if (!this.#controller.selected) return null;
    const pile = this.#controller.targets.find(
      (name) => distance(point, this.#dropZone(name)) === 0,
    );
    return pile ? { pile, count: 1 } : null;
  }

  /** @param {string} pile */
  #dropZone(pile) {
    const bounds = this.#view.boundsOf(pile);
    return isTableau(pile) ? { ...bounds, height: this.#view.layout.box.height } : bounds;
  }

  /** @param {PointerEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left, top } = this.#view.felt.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event @param {Press} press */
  #offsetOf(event, { start }) {
    const { x, y } = this.#pointOf(event);
    return { x: x - start.x, y: y - start.y };
  }
}
