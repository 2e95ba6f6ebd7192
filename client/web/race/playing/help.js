/** This module asks the solver for hints in practice. */

import { send } from "../../app/api.js";
import { confirmed } from "../../ui/dialog.js";
import { messageOf, toast } from "../../ui/toast.js";

/** @import { Action } from "../../types.js" */
/** @import { Room } from "../room.js" */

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
