/** This module builds the row of what can be done from the move that a review shows. */

import { practise } from "../app/new-race.js";
import { isWon } from "../rules/board.js";
import { button } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { openCopyDialog } from "./copy-dialog.js";
import { showSolversWin, solutionPaster } from "./solutions.js";
import { lastChance } from "./verdicts.js";

/** @import { App } from "../app/app.js" */
/** @import { Game, Review } from "../types.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { PlayedGame } from "./solutions.js" */

/**
 * @param {App} app
 * @param {{played: PlayedGame, game: Game, review: Review, cursor: Cursor}} shown
 * @param {AbortSignal} signal
 */
export function reviewTools(app, { played, game, review, cursor }, signal) {
  const chance = () => lastChance(review.stretches, cursor.playedMove);
  const solve = button("", () => showSolversWin(played, chance(), cursor, signal));
  const playOn = button("Play from here", () => {
    const from = { code: played.code, player: played.id, move: cursor.playedMove };
    return practise(app, { game: game.id, from });
  });
  const back = button("Back to the game", () => cursor.goTo(cursor.playedMove, cursor.played), {
    class: "primary",
  });
  const title = h("p", { class: "review-branch", role: "status" });
  cursor.addEventListener("change", () => {
    const { branch } = cursor.line;
    const leaving = branch ? solve : back;
    const hadFocus = document.activeElement === leaving;
    setText(title, branch?.title ?? "");
    const isTooLate = chance() !== cursor.playedMove;
    setText(solve, isTooLate ? "Watch the missed win" : "Watch the solver win");
    solve.hidden = playOn.hidden = Boolean(branch);
    solve.disabled = playOn.disabled = isWon(game, cursor.board);
    back.hidden = !branch;
    if (hadFocus) (branch ? back : solve).focus();
  });
  return h(
    "div",
    { class: "review-tools" },
    title,
    back,
    solve,
    playOn,
    button("Copy as text", () => openCopyDialog(played, cursor)),
    button("Paste a solution", solutionPaster(played, game, cursor)),
  );
}
