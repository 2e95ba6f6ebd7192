/** This module asks the solver for hints in practice, and for the analysis of a lost game. */

import { get, send, withQuery } from "../app/api.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { linkButton, panel } from "../ui/layout.js";
import { messageOf, toast } from "../ui/toast.js";

/** @import { Action } from "../types.js" */
/** @import { Room } from "./room.js" */

const GIVE_UP_RECORD = {
  title: "Take a hint?",
  text: "With a hint, this game no longer counts for your best times.",
  yes: "Show the hint",
  no: "Not now",
};

/** @param {Room} room @param {AbortSignal} signal @param {(action: Action, reason: string | null) => void} show */
export function hintAsker(room, signal, show) {
  const { session } = room;
  let asking = false;

  async function ask() {
    if (room.race.ranked && !(await confirmed(GIVE_UP_RECORD))) return;
    const { verdict, action, reason, seq } = await send("POST", "races/{code}/hint", {
      code: room.race.code,
    });
    if (signal.aborted) return;
    if (session.unanswered > 0 || seq !== session.standing?.moves) {
      toast("The cards have moved since you asked. Ask again.");
    } else if (action) show(action, reason);
    else if (verdict === "lost") toast("No win is left from here. Undo some moves.");
    else toast("The solver could not tell what is best here.");
  }

  return async () => {
    if (asking) return;
    asking = true;
    await ask().catch((error) => toast(messageOf(error)));
    asking = false;
  };
}

/**
 * Returns a panel that waits for a click, since each analysis costs the server a search.
 * @param {Room} room
 */
export function analysisPanel({ race, you }) {
  const answer = h("div", { class: "row", role: "status" });
  const analyse = async () => {
    const { move, message } = await get("races/{code}/analysis", { code: race.code });
    const replay = withQuery(`r/${race.code}/replay`, { player: you, move });
    fill(answer, h("p", {}, sentence(message)), !!move && linkButton(replay, "See that move"));
  };
  return panel("Could it have been won?", fill(answer, button("Analyse my game", analyse)));
}
