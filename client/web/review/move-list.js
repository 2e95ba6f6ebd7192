import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { spent } from "./times.js";
import { stretchAt } from "./verdicts.js";

/** @import { Stretch } from "../types.js" */
/** @import { Cursor, Line, LineMove } from "./cursor.js" */

const VERDICT_MARKS = { lost: "No win left", unknown: "Solver unsure" };
/** A game may have 5,000 moves, and a phone would take seconds to lay out a row for each. */
const MAX_ROWS = 400;

/** This class lists a line's moves in words, each with a bar for its time. */
export class MoveList {
  element = h("ol", { class: "move-list", "aria-label": "Moves" });
  #cursor;
  /** @type {Line | null} */
  #line = null;
  /** @type {Stretch[] | null} */
  #stretches = null;
  /** These are the rows that are listed, by their move. @type {Map<number, HTMLButtonElement>} */
  #rows = new Map();
  /** @type {HTMLButtonElement | null} */
  #current = null;

  /** @param {Cursor} cursor @param {AbortSignal} signal */
  constructor(cursor, signal) {
    this.#cursor = cursor;
    // The list has no size until it is on the page and its pane is chosen.
    const resizes = new ResizeObserver(() => this.#reveal());
    resizes.observe(this.element);
    signal.addEventListener("abort", () => resizes.disconnect());
    cursor.addEventListener("change", () => this.#update());
  }

  /** @param {Stretch[] | null} stretches */
  showVerdicts(stretches) {
    this.#stretches = stretches;
    if (this.#line?.branch) return;
    for (const [move, row] of this.#rows) {
      const stretch = stretchAt(stretches, move);
      if (stretch) row.dataset.verdict = stretch.verdict;
      if (stretch?.first !== move || row.querySelector("strong")) continue;
      row.querySelector(".move-text")?.append(" ", h("strong", {}, VERDICT_MARKS[stretch.verdict]));
    }
  }

  /** Scrolls the list, and nothing around it, so that the current move is in sight. */
  #reveal() {
    const [list, row] = [this.element, this.#current?.parentElement];
    if (!row) return;
    const top = row.offsetTop - list.scrollTop;
    if (top < 0 || top + row.offsetHeight > list.clientHeight)
      list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }

  #update() {
    const { line, move } = this.#cursor;
    const hadFocus = this.element.contains(document.activeElement);
    if (line !== this.#line || !this.#rows.has(move)) this.#build(line, move);
    // One stop for Tab is enough, since the arrow keys move within the list.
    if (this.#current) Object.assign(this.#current, { ariaCurrent: null, tabIndex: -1 });
    const current = /** @type {HTMLButtonElement} */ (this.#rows.get(move));
    this.#current = Object.assign(current, { ariaCurrent: "step", tabIndex: 0 });
    if (hadFocus) this.#current.focus({ preventScroll: true });
    this.#reveal();
  }

  /** Lists the moves around one. @param {Line} line @param {number} around */
  #build(line, around) {
    this.#line = line;
    const longest = line.moves.reduce((most, { spent_ms = 0 }) => Math.max(most, spent_ms), 1);
    const start = { number: 0, text: line.branch ? "The start" : "The deal", cards: [] };
    const moves = [start, ...line.moves];
    const first = Math.max(0, Math.min(around - MAX_ROWS / 2, moves.length - MAX_ROWS));
    const end = Math.min(first + MAX_ROWS, moves.length);
    const goingTo = (/** @type {number} */ move) => () => this.#cursor.goTo(move);
    this.#rows.clear();
    for (let move = first; move < end; move += 1)
      this.#rows.set(move, row(moves[move], longest, goingTo(move)));
    const buttons = [
      first > 0 && button("Earlier moves…", goingTo(first - 1), { tabindex: -1 }),
      ...this.#rows.values(),
      end < moves.length && button("Later moves…", goingTo(end), { tabindex: -1 }),
    ];
    fill(
      this.element,
      buttons.map((each) => each && h("li", {}, each)),
    );
    this.showVerdicts(this.#stretches);
  }
}

/** @param {LineMove} move @param {number} longestMs @param {() => void} onclick */
function row({ number, text, spent_ms, undone }, longestMs, onclick) {
  const words = capitalised(text);
  // A square root keeps the usual moves' bars apart beside one very long pause.
  const share = Math.sqrt((spent_ms ?? 0) / longestMs).toFixed(3);
  return h(
    "button",
    { type: "button", tabindex: -1, onclick },
    h("span", { class: "move-number" }, number ? `${number}.` : ""),
    h(
      "span",
      { class: "move-text" },
      undone ? [h("s", {}, words), h("small", {}, " taken back")] : words,
    ),
    spent_ms !== undefined && h("span", { class: "move-time", "--share": share }, spent(spent_ms)),
  );
}
