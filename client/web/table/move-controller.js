/** The move controller selects and moves cards for both the pointer and the keyboard. */

import { isOn } from "../app/preferences.js";
import { isCell, isFoundation, isTableau } from "../rules/board.js";
import { isFaceUp } from "../rules/cards.js";
import { checkMove, groupFault } from "../rules/check.js";
import { destinations, legalTargets, whyNowhere } from "../rules/destinations.js";
import { describeAction, describeGroup, describeHint } from "./words.js";

/** @import { TableSession } from "./play.js" */
/** @import { Group } from "../rules/destinations.js" */
/** @import { Action } from "../types.js" */
/** @import { BoardView } from "./board-view.js" */
/** @import { Announcer } from "./announcer.js" */

export class MoveController {
  /**
   * The selection is the cards that are picked up or being dragged, with the lowest of them.
   * @type {(Group & {card: string}) | null}
   */
  selected = null;
  /** These piles would take the selected cards. @type {string[]} */
  targets = [];

  #session;
  #view;
  #announcer;
  /**
   * This records where taps in a row have sent one card, so that the next tap tries somewhere new.
   */
  #cycle = { card: "", piles: [""] };
  /**
   * This is the hinted move that is marked on the table.
   * @type {{from: string, to: string, count: number} | null}
   */
  #hinted = null;

  /** @param {TableSession} session @param {BoardView} view @param {Announcer} announcer */
  constructor(session, view, announcer) {
    this.#session = session;
    this.#view = view;
    this.#announcer = announcer;
  }

  get active() {
    return this.#session.playing;
  }

  get board() {
    return this.#session.board ?? this.#view.board;
  }

  /** Plays an action, and returns whether it was allowed. @param {Action} action */
  play(action) {
    if (!this.active) return false;
    const before = this.board;
    const takesAuto = action.type === "move" || action.type === "draw";
    this.release();
    this.#announcer.clearMessage();
    this.#cycle = { card: "", piles: [] };
    const played = this.#session.act(takesAuto ? { ...action, auto: isOn("autoPlay") } : action);
    if (played) this.#announcer.announce(describeAction(this.#session.game, before, action));
    return played;
  }

  /** Marks an action until `dropHint`, and returns it in words. @param {Action} action */
  markHint(action) {
    this.release();
    this.dropHint();
    if (action.type === "draw") {
      this.#view.mark("hinted", [{ pile: "stock", count: 1 }]);
      return this.board.stock?.length ? "draw from the stock" : "turn the waste over";
    }
    if (action.type !== "move") return action.type;
    const move = checkMove(this.#session.game, this.board, action);
    if (typeof move === "string") return null;
    this.#hinted = { from: action.from, to: move.to, count: move.count };
    this.#view.mark("hinted", [
      { pile: action.from, count: move.count },
      { pile: move.to, count: 1 },
    ]);
    return describeHint(this.board, this.#hinted);
  }

  dropHint() {
    this.#hinted = null;
    this.#view.mark("hinted", []);
  }

  /**
   * Returns whether a hint has marked the lowest of these cards, or this empty place.
   * @param {Group} group
   */
  isHinted({ pile, count }) {
    const hint = this.#hinted;
    if (!hint) return false;
    return pile === hint.from ? count <= hint.count : pile === hint.to && count === 1;
  }

  /**
   * Handles a tap, which sends a card unless one is selected or the player prefers two taps.
   * @param {Group} group
   */
  tap(group) {
    if (isOn("oneTap") && !this.selected) this.send(group);
    else this.choose(group);
  }

  /**
   * Picks cards up, puts selected ones down, or sends them if they are chosen again.
   * @param {Group} group
   */
  choose(group) {
    const { selected } = this;
    if (group.pile === "stock") this.play({ type: "draw" });
    else if (selected && selected.pile !== group.pile) this.putOn(group.pile);
    else if (selected?.count === group.count) this.send(group);
    else this.pickUp(group);
  }

  /**
   * Sends cards to their best place, or makes the hinted move that they are part of.
   * @param {Group} group
   */
  send(group) {
    if (group.pile === "stock") {
      this.play({ type: "draw" });
      return;
    }
    if (this.#hinted && this.isHinted(group)) {
      this.play({ type: "move", ...this.#hinted });
      return;
    }
    const card = this.#movableLead(group);
    if (!card) return;
    const { game } = this.#session;
    const places = destinations(game, this.board, group);
    const cycling = this.#cycle.card === card && this.#cycle.piles.at(-1) === group.pile;
    const visited = cycling ? this.#cycle.piles : [group.pile];
    const fresh = places.find((pile) => !visited.includes(pile));
    const to = fresh ?? places[0];
    if (!to) this.#refuse(group, whyNowhere(game, this.board, group));
    else if (this.play({ type: "move", from: group.pile, to, count: group.count })) {
      this.#cycle = { card, piles: fresh ? [...visited, to] : [to] };
    }
  }

  /** Selects cards, and returns whether they can be moved. @param {Group} group */
  pickUp(group) {
    const card = this.#movableLead(group);
    if (!card) return false;
    this.selected = { pile: group.pile, count: group.count, card };
    this.#announcer.announce(`holding ${describeGroup(this.board, group)}`);
    this.refresh();
    return true;
  }

  /**
   * Moves the selected cards to a pile. Any foundation stands for the card's own, and a full cell
   * for a free one.
   * @param {string} pile It may also be "f" or "c".
   * @param {{anyCount?: boolean}} [options] With `anyCount`, as many cards move as fit there.
   */
  putOn(pile, { anyCount = false } = {}) {
    const { selected } = this;
    if (!selected) return;
    const kind = isFoundation(pile) || (isCell(pile) && this.board[pile]?.length);
    const to = kind ? pile[0] : pile;
    const count = anyCount ? undefined : selected.count;
    if (!this.play({ type: "move", from: selected.pile, to, count })) this.#view.shake(selected);
  }

  release() {
    this.selected = null;
    this.refresh();
  }

  /**
   * Marks the selection and where it may go, or drops it if the board has taken those cards away.
   */
  refresh() {
    const { selected } = this;
    if (
      selected &&
      (!this.active || this.board[selected.pile].at(-selected.count) !== selected.card)
    ) {
      this.selected = null;
    }
    this.targets = this.selected ? legalTargets(this.#session.game, this.board, this.selected) : [];
    if (!this.selected) this.#view.carry(null);
    this.#view.mark("selected", this.selected ? [this.selected] : []);
    this.#view.mark(
      "legal-target",
      this.targets.map((pile) => ({ pile, count: 1 })),
    );
  }

  /**
   * Returns the lowest card of a group that can move. Otherwise it returns null, and says why if
   * the player needs to know.
   * @param {Group} group
   */
  #movableLead(group) {
    const cards = this.board[group.pile];
    const lead = cards.at(-group.count);
    // A top card that is not face up is on its way from the server.
    if (!this.active || !lead || (group.count === 1 && !isFaceUp(lead))) return null;
    if (isFoundation(group.pile)) return this.#refuse(group, "no card leaves a foundation");
    if (group.pile === "waste" && group.count > 1)
      return this.#refuse(group, "only the top card of the waste can be played");
    const fault = isTableau(group.pile) && groupFault(this.#session.game, cards, group.count);
    return fault ? this.#refuse(group, fault) : lead;
  }

  /** @param {Group} group @param {string} why */
  #refuse(group, why) {
    this.release();
    this.#view.shake(group);
    this.#announcer.showMessage(why);
    return null;
  }
}
