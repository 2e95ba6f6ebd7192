import { fill, h } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { spent } from "./times.js";
import { stretchAt } from "./verdicts.js";

/** @import { Stretch } from "../types.js" */
/** @import { Cursor, Line, LineMove } from "./cursor.js" */

const VERDICT_MARKS = { lost: "No win left", unknown: "Solver unsure" };

/** This class lists a line's moves in words, each with a bar for its time. */
export class MoveList {
  element = h("ol", { class: "move-list", "aria-label": "Moves" });
  #cursor;
  /** @type {Line | null} */
  #line = null;
  /** @type {Stretch[] | null} */
  #stretches = null;
  /** @type {HTMLButtonElement[]} */
  #rows = [];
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
    this.element.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("button");
      if (row) cursor.goTo(this.#rows.indexOf(row));
    });
  }

  /** @param {Stretch[] | null} stretches */
  showVerdicts(stretches) {
    this.#stretches = stretches;
    if (this.#line?.branch) return;
    for (const [move, row] of this.#rows.entries()) {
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
    if (line !== this.#line) this.#build(line);
    // One stop for Tab is enough, since the arrow keys move within the list.
    if (this.#current) Object.assign(this.#current, { ariaCurrent: null, tabIndex: -1 });
    this.#current = Object.assign(this.#rows[move], { ariaCurrent: "step", tabIndex: 0 });
    if (hadFocus) this.#current.focus({ preventScroll: true });
    this.#reveal();
  }

  /** @param {Line} line */
  #build(line) {
    this.#line = line;
    const longest = line.moves.reduce((most, { spent_ms = 0 }) => Math.max(most, spent_ms), 1);
    const start = { number: 0, text: line.branch ? "The start" : "The deal", cards: [] };
    this.#rows = [start, ...line.moves].map((move) => row(move, longest));
    fill(this.element);
    for (const each of this.#rows) this.element.append(h("li", {}, each));
    this.showVerdicts(this.#stretches);
  }
}

/** @param {LineMove} move @param {number} longestMs */
function row({ number, text, spent_ms, undone }, longestMs) {
  const words = capitalised(text);
  // A square root keeps the usual moves' bars apart beside one very long pause.
  const share = Math.sqrt((spent_ms ?? 0) / longestMs).toFixed(3);
  return h(
    "button",
    { type: "button", tabindex: -1 },
    h("span", { class: "move-number" }, number ? `${number}.` : ""),
    h(
      "span",
      { class: "move-text" },
      undone ? [h("s", {}, words), h("small", {}, " taken back")] : words,
    ),
    spent_ms !== undefined && h("span", { class: "move-time", "--share": share }, spent(spent_ms)),
  );
}
