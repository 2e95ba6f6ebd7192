/** This module builds the top of a tournament's page: what it is, where it stands, and entering. */

import { send } from "../app/api.js";
import { nameInput } from "../app/profile.js";
import { keepTicking } from "../race/clock.js";
import { button, field, form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { clock, counted } from "../ui/format.js";
import { banner, linkButton } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { gameNames } from "./tiles.js";
import { formatName, ownPart, progress } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { Tournament } from "../types.js" */
/** @import { LiveTournament } from "./live.js" */

const DAY_MS = 86_400_000;
const WITHDRAWALS = {
  league: "You give up any race that you are in, and keep the points that you have.",
  knockout: "You forfeit your tie, and cannot come back.",
};

/**
 * @param {App} app @param {LiveTournament} live @param {AbortSignal} signal
 * @param {HTMLElement[]} children
 */
export function tournamentBanner(app, live, signal, ...children) {
  const { club, name } = live.data;
  const facts = live.part(
    (each) => [formatName(each), gameNames(app, each), counted(each.entrants, "player")],
    (parts) => parts.join(" · "),
  );
  const home = club && h("a", { href: `clubs/${club.id}` }, nameText(club.name));
  const eyebrow = [home, home && " · ", h("span", { class: "contents" }, facts)];
  return banner(eyebrow, nameText(name), progressLine(live, signal), children);
}

/** @param {LiveTournament} live @param {AbortSignal} signal */
function progressLine(live, signal) {
  const words = h("span", { role: "status" });
  const timer = h("b", { role: "timer" });
  let what = "";
  let due = 0;
  const tick = () => {
    const left = due - Date.now();
    if (!what || left >= DAY_MS) setText(timer, "");
    else setText(timer, left > 0 ? `${what} ${clock(left + 999)}` : "Starting…");
  };
  const update = () => {
    const { text, next } = progress(live.data);
    setText(words, text);
    what = next?.what ?? "";
    // The device's clock may be wrong, so it measures only the time since the server's answer.
    if (next) due = Date.now() + Date.parse(next.at) - Date.parse(live.data.now);
    tick();
  };
  live.addEventListener("change", update);
  update();
  keepTicking(signal, tick);
  return h("p", { class: "lead" }, words, " ", timer);
}

/** Returns what the viewer can do as a player. @param {App} app @param {LiveTournament} live */
export function entryControls(app, live) {
  return live.part(
    (tournament) => {
      const mine = tournament.standings.find(({ player }) => player === app.identity.id);
      const { status, entered, your_race, next } = tournament;
      const isOver = status === "finished" || status === "cancelled";
      return {
        text: ownPart(tournament, mine),
        entry: !entered && !mine?.disqualified && entryOffer(tournament),
        canWithdraw: entered && !isOver && mine?.active,
        your_race,
        next,
      };
    },
    ({ text, entry, canWithdraw, your_race, next }) => {
      const actions = [
        your_race && linkButton(`r/${your_race}`, "Go to your race", "primary"),
        text && h("p", {}, text),
        canWithdraw && button("Withdraw", () => withdraw(live), { class: "link" }),
        entry === "full" && h("p", {}, "It is full."),
        next && linkButton(`tournaments/${next}`, "The next tournament"),
      ];
      return [
        entry && entry !== "full" && entryForm(app, live, entry),
        actions.some(Boolean) && h("div", { class: "row" }, actions),
      ];
    },
  );
}

/** @param {Tournament} tournament */
function entryOffer({ status, format, round, rounds, entrants, max_entrants }) {
  const joinsLate = status === "running" && format === "league" && round < rounds;
  if (status !== "open" && !joinsLate) return null;
  if (entrants >= max_entrants) return "full";
  return joinsLate ? "Join from the next round" : "Enter";
}

/** @param {App} app @param {LiveTournament} live @param {string} label */
function entryForm({ identity }, live, label) {
  const name = nameInput(identity);
  const enter = async () => {
    await identity.signIn(identity.claimed ? undefined : name.value);
    await send("POST", "tournaments/{id}/entries", { id: live.data.id });
    await live.refresh();
  };
  const controls = [
    !identity.claimed && field("Your name", name),
    h("button", { class: "primary" }, label),
  ];
  return form({ class: "entry" }, enter, h("div", { class: "row fields" }, controls));
}

/** @param {LiveTournament} live */
async function withdraw(live) {
  const { id, status, format } = live.data;
  const question = { title: "Withdraw?", text: WITHDRAWALS[format], yes: "Withdraw", no: "Stay" };
  if (status === "running" && !(await confirmed(question))) return;
  await send("DELETE", "tournaments/{id}/entries", { id });
  await live.refresh();
}
