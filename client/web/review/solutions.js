/** This module branches a review into a solution: the solver's, or one that is pasted. */

import { get, send } from "../app/api.js";
import { boardsOf } from "../replay/recording.js";
import { choice, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { capitalised, sentence } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { toast } from "../ui/toast.js";
import { positionName } from "./verdicts.js";

/** @import { Game } from "../types.js" */
/** @import { Cursor } from "./cursor.js" */

/** @typedef {{code: string, id: string}} PlayedGame It names a race and one of its players. */

/** @param {PlayedGame} played @param {number} from @param {Cursor} cursor @param {AbortSignal} signal */
export async function showSolversWin(played, from, cursor, signal) {
  const { verdict, board, steps, moves } = await get("races/{code}/review/{id}/solution", {
    ...played,
    move: from,
  });
  const where = positionName(from);
  if (signal.aborted) return;
  if (verdict === "lost") return toast(`No win is left from ${where}.`);
  if (verdict === "unknown")
    return toast(`The solver cannot tell if there is a win from ${where}.`);
  if (!steps.length) return toast("The game is already won here.");
  const branch = { from, title: `The solver’s win from ${where}`, text: moves };
  cursor.goTo(0, { moves: steps, boards: boardsOf(board, steps), branch });
  cursor.play();
}

/**
 * Returns a function that opens the dialog for pasting a solution. What was pasted is kept, so that
 * a mistake in it can be put right.
 * @param {PlayedGame} played @param {Game} game @param {Cursor} cursor
 */
export function solutionPaster(played, game, cursor) {
  const example = game.draw ? "" : "1a 3h 83v2 …";
  const props = {
    rows: 6,
    required: true,
    spellcheck: "false",
    autocapitalize: "off",
    autofocus: true,
  };
  const text = h("textarea", { ...props, class: "notation", placeholder: example });
  return () => {
    const here = cursor.playedMove;
    let from = 0;
    const starts = [0, here].map(
      (move) => /** @type {[string, string]} */ ([`${move}`, capitalised(positionName(move))]),
    );
    async function submit() {
      const { position } = await get("races/{code}/notation/{id}", { ...played, move: from });
      const request = { game: game.id, layout: position, moves: text.value };
      const { board, steps, won, illegal } = await send("POST", "solutions", {}, request);
      if (!steps.length) throw new Error(illegal?.message ?? "there is no move in this text");
      const ending = illegal
        ? `stops: ${illegal.message}`
        : won
          ? "wins"
          : "is legal, but does not win";
      const title = sentence(`Your solution from ${positionName(from)} ${ending}`);
      const branch = { from, title, text: text.value };
      // The board that the illegal move was tried on shows why it is.
      cursor.goTo(illegal ? steps.length : 0, {
        moves: steps,
        boards: boardsOf(board, steps),
        branch,
      });
      dialog.close();
    }
    const dialog = openDialog(
      "Paste a solution",
      form(
        { class: "stack" },
        submit,
        field("Moves", text),
        note("Write them as “Copy as text” does."),
        here > 0 &&
          choice("It starts from", starts, "0", (value) => {
            from = Number(value);
          }),
        h("button", { class: "primary" }, "Step through it"),
      ),
    );
  };
}
