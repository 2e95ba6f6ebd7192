import { get } from "../app/api.js";
import { field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { shareButtons } from "../ui/share.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { PlayedGame } from "./solutions.js" */

/**
 * Offers the position and the moves as text, for a solver, a forum or the page for layouts.
 * @param {PlayedGame} played @param {Cursor} cursor
 */
export async function openCopyDialog(played, cursor) {
  const [move, { branch }] = [cursor.playedMove, cursor.line];
  const [{ layout, moves }, { position }] = await Promise.all([
    get("races/{code}/notation/{id}", played),
    get("races/{code}/notation/{id}", { ...played, move }),
  ]);
  openDialog(
    "Copy as text",
    move > 0 && copyable(`The position after move ${move}`, position, "Copy the position"),
    branch && copyable("The solution from there", branch.text, "Copy the solution"),
    copyable("The deal", layout, "Copy the deal"),
    moves && copyable("The game’s moves, without those taken back", moves, "Copy the moves"),
  );
}

/** @param {string} label @param {string} text @param {string} action */
function copyable(label, text, action) {
  const source = h("textarea", { class: "notation", readonly: true, rows: 3 }, text);
  return h("div", { class: "copyable" }, field(label, source), shareButtons(source, action)[0]);
}
