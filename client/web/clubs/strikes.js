/** This panel lists the struck results of a club's event or tournament. Its organiser adds to them. */

import { get, send } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { menuOf, resultLabel } from "../moderation/choosing.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { localMoment, sentence } from "../ui/format.js";
import { actionRow, note, panel } from "../ui/layout.js";
import { disambiguated, nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Listed } from "../moderation/report-button.js" */
/** @import { Club, ClubStrike } from "../types.js" */

/**
 * @typedef {object} Contest
 * @property {{event: string} | {tournament: string}} query
 * @property {() => (Listed & {code: string})[]} results It returns those that can be struck now.
 * @property {string} effect It says what a strike does to the standings.
 * @property {() => unknown} refresh It loads the standings again.
 */

const MAX_REASON = 200;

/** @param {App} app @param {Club} club @param {Contest} contest @param {AbortSignal} signal */
export async function strikesPanel(app, { id, role }, contest, signal) {
  const load = () => get("clubs/{id}/strikes", { id, ...contest.query });
  const poller = new Poller(app.router, await load(), load, signal);
  const refresh = () => Promise.all([poller.refresh(), contest.refresh()]);
  const organises = role === "organiser";
  /** @param {ClubStrike} strike */
  const undoButton = ({ code, player }) =>
    button("Undo", () =>
      send("DELETE", "clubs/{id}/strikes/{code}/{entrant}", { id, code, entrant: player }).finally(
        refresh,
      ),
    );
  const open = () => openStrike(id, contest, poller.data.strikes, refresh);
  return poller.part(
    ({ strikes }) => strikes,
    (strikes) => {
      const items = strikes.map((strike) =>
        h("li", {}, strikeText(strike), organises && h("p", {}, undoButton(strike))),
      );
      if (items.length === 0 && !organises) return null;
      return panel(
        "Struck results",
        items.length > 0 && h("ul", { class: "history" }, items),
        organises && actionRow("A struck result does not count here.", "Strike a result", open),
      );
    },
  );
}

/** @param {ClubStrike} strike */
function strikeText({ code, name, reason, by_opponent, made_at }) {
  const by = by_opponent ? "the organiser, who takes part too" : "the organiser";
  return h(
    "p",
    {},
    h("a", { href: `r/${code}/watch` }, nameText(name), "’s result"),
    reason && h("small", { dir: "auto" }, sentence(reason)),
    h("small", {}, `Struck by ${by} · ${localMoment(made_at)}`),
  );
}

/** @param {string} id @param {Contest} contest @param {ClubStrike[]} struck @param {() => unknown} refresh */
function openStrike(id, contest, struck, refresh) {
  const results = disambiguated(contest.results()).filter(
    ({ code, player }) => !struck.some((each) => each.code === code && each.player === player),
  );
  if (results.length === 0) return openDialog("Strike a result", note("There is none to strike."));
  const menu = menuOf(results.map(resultLabel));
  const reason = h("input", { maxlength: MAX_REASON, dir: "auto" });
  const strike = async () => {
    const { code, player } = results[Number(menu.value)];
    const request = { code, player, reason: reason.value.trim() || null };
    await send("POST", "clubs/{id}/strikes", { id }, request);
    dialog.close();
    await refresh();
  };
  const fields = [
    field("Result", menu),
    field("Reason", reason),
    note(`${contest.effect} Every member sees the reason. You can undo it.`),
    h("button", { class: "primary" }, "Strike it"),
  ];
  const dialog = openDialog("Strike a result", form({ class: "stack" }, strike, fields));
  return dialog;
}
