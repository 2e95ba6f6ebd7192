import { pileList } from "../replay/pile-list.js";
import { mountBoard } from "../table/board-view.js";
import { button } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { heldWord } from "../ui/fair-play.js";
import { raceTime } from "../ui/format.js";
import { labelledName, namesakeTag, spokenName } from "../ui/people.js";

/** @import { Board, Game, Standing } from "../types.js" */
/** @import { Named } from "../ui/people.js" */

/** @typedef {Omit<Standing, "held"> & Named} Entrant */

/** A tile shows one player's live board, under their place, name and score. */
export class BoardTile {
  #game;
  #place = h("span", { class: "place" });
  #score = h("span", { class: "board-tile-score" });
  #ending = h("p", { class: "board-tile-ending" });
  #piles;
  #table = h("div", { class: "board-tile-table" });
  #toggle;
  #showName;
  #view;
  /** @type {Board | null} */
  #board = null;
  #isLarge = false;

  /** @param {Game} game @param {() => void} [onToggle] It enlarges the tile, or undoes that. */
  constructor(game, onToggle) {
    this.#game = game;
    this.#piles = pileList(game);
    const who = h("span", { class: "board-tile-who" });
    this.#showName = region(who, (/** @type {Named} */ named) => [
      labelledName(named),
      namesakeTag(named),
    ]);
    this.#view = mountBoard(this.#table, game);
    this.#table.append(this.#ending);
    this.#toggle = onToggle && button([], onToggle, { class: "board-tile-toggle" });
    this.element = h(
      "li",
      { class: "board-tile" },
      h("div", { class: "board-tile-caption" }, this.#place, who, this.#score),
      this.#table,
      this.#toggle,
      this.#piles.element,
    );
    this.#describe();
  }

  /**
   * @param {Entrant} entrant
   * @param {{place: number, isLarge: boolean, isPicked: boolean, canPick: boolean}} position
   */
  showStanding(entrant, { place, isLarge, isPicked, canPick }) {
    const { player, name, kind, bot_account, tag, state, score } = entrant;
    this.#showName({ player, name, kind, bot_account, tag });
    setText(this.#place, `${place}`);
    // Until someone scores, all would share the gold.
    this.#place.dataset.place = score ? `${place}` : "";
    setText(this.#score, `${score}/${this.#game.cards}`);
    setText(this.#ending, ending(entrant));
    this.element.dataset.state = state;
    this.element.style.setProperty("--done", `${score / this.#game.cards}`);
    if (this.#toggle) {
      this.#toggle.hidden = !canPick;
      this.#toggle.ariaLabel = `Enlarge ${spokenName(entrant)}’s board`;
      this.#toggle.ariaPressed = `${isPicked}`;
    }
    if (isLarge === this.#isLarge) return;
    this.#isLarge = isLarge;
    this.#describe();
  }

  /** @param {Board} board */
  showBoard(board) {
    this.#board = board;
    this.#view.show(board);
    this.#describe();
  }

  destroy() {
    this.#view.destroy();
    this.element.remove();
  }

  /** Lists a large board's piles for a screen reader. Sixteen such lists would be of no use. */
  #describe() {
    this.#piles.element.hidden = !this.#board || !this.#isLarge;
    if (this.#board && this.#isLarge) this.#piles.show(this.#board);
  }
}

/** @param {Entrant} entrant */
function ending({ state, time_ms, held_code }) {
  if (state === "resigned") return "Resigned";
  if (state === "timed_out") return "Out of time";
  if (state !== "won") return "";
  const doubt = held_code && ` · ${heldWord(held_code)}`;
  return `Solved in ${raceTime(time_ms ?? 0)}${doubt ?? ""}`;
}
