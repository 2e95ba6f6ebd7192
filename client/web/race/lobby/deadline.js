/** This module warns of a lobby's deadline. */

import { h, setText } from "../../ui/dom.js";
import { clock } from "../../ui/format.js";
import { keepTicking } from "../clock.js";

/** @import { RaceSession } from "../../live/session.js" */

/**
 * Counts down to a lobby's deadline, and is hidden while there is none.
 * @param {RaceSession} session @param {AbortSignal} signal
 * @param {() => string} consequence It completes a sentence that begins with the time left.
 */
export function deadlineNotice(session, signal, consequence) {
  const time = h("b", { class: "clock", role: "timer" });
  const words = h("span");
  const element = h("p", { class: "deadline" }, time, " ", words);
  keepTicking(signal, () => {
    const left = session.deadlineMs();
    element.hidden = left === null || session.connection === "closed";
    setText(time, clock(Math.ceil((left ?? 0) / 1000) * 1000));
    setText(words, consequence());
  });
  return element;
}

/**
 * Returns whether a deadline runs and the player is not ready.
 * @param {RaceSession} session
 */
export function isAwaited(session) {
  const { race, you, connection } = session;
  const own = race?.standings.find(({ player }) => player === you);
  return session.deadlineMs() !== null && connection !== "closed" && own?.state !== "ready";
}

/**
 * Calls the player back for as long as they are awaited.
 * @param {import("../../app/app.js").App} app @param {RaceSession} session
 * @param {AbortSignal} signal
 */
export function callBackAtDeadline({ calls }, session, signal) {
  const update = () => {
    if (isAwaited(session)) calls.show("deadline", { title: "Your race is waiting" });
    else calls.end("deadline");
  };
  session.addEventListener("change", update, { signal });
  signal.addEventListener("abort", () => calls.end("deadline"));
}
