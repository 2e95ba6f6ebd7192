/** This module holds what only a tournament's organiser can do. */

import { send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { counted, sentence } from "../ui/format.js";
import { linkButton, note, panel } from "../ui/layout.js";
import { nameText, removeButton, spokenName } from "../ui/people.js";
import { roundName } from "./round-names.js";
import { STRIKE_EFFECTS } from "./strikes.js";

/** @import { HeldWin, StruckWin, TournamentStanding } from "../types.js" */
/** @import { LiveTournament } from "./live.js" */

const MIN_ENTRANTS = 2;

/** @param {LiveTournament} live */
export function organiserPanel(live) {
  return live.part(
    ({ status, paused, repeat, next, held, struck, entrants, round, rounds }) => ({
      status,
      paused,
      held,
      struck,
      repeats: repeat !== null && next === null,
      canStart: entrants >= MIN_ENTRANTS,
      canPause: round < rounds,
    }),
    ({ status, paused, held, struck, repeats, canStart, canPause }) => {
      const { id } = live.data;
      /** @param {"start" | "pause" | "resume" | "cancel"} verb */
      const order = (verb) => send("POST", `tournaments/{id}/${verb}`, { id }).then(refresh);
      const refresh = () => live.refresh();
      const start = async () => (await confirmed(startQuestion(live))) && order("start");
      const cancel = async () => (await confirmed(cancelQuestion(repeats))) && order("cancel");
      const stop = () => send("DELETE", "tournaments/{id}/repeat", { id }).then(refresh);
      const [isOpen, isRunning] = [status === "open", status === "running"];
      const controls = [
        isOpen && button("Start now", start, { class: "primary", disabled: !canStart }),
        isRunning && paused && button("Resume", () => order("resume"), { class: "primary" }),
        isRunning && !paused && canPause && button("Pause between rounds", () => order("pause")),
        (isOpen || isRunning) && repeats && button("Stop repeating", stop),
        (isOpen || isRunning) && button("Cancel the tournament", cancel, { class: "link" }),
      ].filter(Boolean);
      if (controls.length + held.length + struck.length === 0) return null;
      return panel(
        "You organise this",
        held.map((win) => heldWin(live, win)),
        struck.map((win) => struckWin(live, win)),
        isOpen && !canStart && note("It needs two players. Once it starts, it runs itself."),
        controls.length > 0 && h("div", { class: "row" }, controls),
      );
    },
  );
}

/**
 * Returns the button that removes a player, if the viewer may.
 * @param {LiveTournament} live @param {TournamentStanding} who @param {string | null} you
 */
export function removal(live, who, you) {
  const { id, status, organiser } = live.data;
  const isUnfinished = status === "open" || status === "running";
  if (organiser.id !== you || !isUnfinished || !who.active || who.player === you) return null;
  return removeButton("Remove", who, async () => {
    const text = `They ${status === "running" ? "are placed last, and " : ""}cannot enter again.`;
    const question = { title: `Remove ${spokenName(who)}?`, text, yes: "Remove", no: "Keep" };
    if (!(await confirmed(question))) return;
    await send("DELETE", "tournaments/{id}/entries/{entrant}", { id, entrant: who.player });
    await live.refresh();
  });
}

/** @param {LiveTournament} live @param {HeldWin} win */
function heldWin(live, win) {
  const { code, player, name, round, why, can_strike } = win;
  /** @param {"release" | "strike"} verdict */
  const rule = async (verdict) => {
    await send("POST", "tournaments/{id}/rulings", { id: live.data.id }, { code, player, verdict });
    await live.refresh();
  };
  const question = {
    title: `Strike ${spokenName(win)}’s win?`,
    text: `${STRIKE_EFFECTS[live.data.format]} You can undo it ${undoTime(live)}.`,
    yes: "Strike it",
    no: "Not now",
  };
  const title = [`${roundName(live.data, round)}: `, nameText(name), "’s win is held. "];
  const stands = can_strike ? "It stands unless you strike it in time" : "It stands";
  return h(
    "div",
    { class: "notice stack" },
    h("p", {}, h("b", {}, title), sentence(why)),
    h("small", {}, `${stands}, but earns no podium until released.`),
    h(
      "div",
      { class: "row" },
      linkButton(`r/${code}/replay`, "Replay"),
      player !== live.data.organiser.id && button("Release", () => rule("release")),
      can_strike && button("Strike", async () => (await confirmed(question)) && rule("strike")),
    ),
  );
}

/** @param {LiveTournament} live @param {StruckWin} win */
function struckWin(live, { code, player, name, round }) {
  const undo = async () => {
    const where = { id: live.data.id, code, entrant: player };
    await send("DELETE", "tournaments/{id}/rulings/{code}/{entrant}", where);
    await live.refresh();
  };
  const text = [`${roundName(live.data, round)}: you struck `, nameText(name), "’s win."];
  return h("div", { class: "notice spread" }, h("p", {}, text), button("Undo", undo));
}

/** @param {LiveTournament} live */
function undoTime({ data: { round, rounds } }) {
  return round < rounds ? "until the next round begins" : "until a day after the tournament ends";
}

/** @param {LiveTournament} live */
function startQuestion({ data: { entrants, format, entered } }) {
  const late = format === "league" ? "Latecomers join the next round." : "Nobody else can enter.";
  const text = `${counted(entrants, "player")} will play${entered ? "" : ", without you"}. ${late}`;
  return { title: "Start the tournament?", text, yes: "Start", no: "Wait" };
}

/** @param {boolean} repeats */
function cancelQuestion(repeats) {
  const text = `It ends with no winner.${repeats ? " The next one still takes place." : ""}`;
  return { title: "Cancel the tournament?", text, yes: "Cancel it", no: "Keep it" };
}
