/** This module calls an organiser, on any page, to judge the held wins of their tournaments. */

import { button } from "../ui/controls.js";
import { counted, isolated } from "../ui/format.js";
import { linkButton } from "../ui/layout.js";

/** @import { App } from "../app/app.js" */
/** @import { TournamentSummary } from "../types.js" */

const CALL = "held-win";

export class HeldWins {
  #app;
  /** @type {TournamentSummary[]} */
  #own = [];
  /** It maps a tournament's id to the number of wins put off. @type {Map<string, number>} */
  #putOff = new Map();

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** Waits while the organiser plays, since their clock is running. */
  update(own = this.#own) {
    this.#own = own;
    for (const { id, to_judge } of own)
      this.#putOff.set(id, Math.min(to_judge, this.#putOff.get(id) ?? 0));
    const { calls, isPlaying } = this.#app;
    const next = own.find(({ id, to_judge }) => to_judge !== this.#putOff.get(id));
    if (!next || isPlaying) return calls.end(CALL);

    const putOff = () => {
      this.#putOff.set(next.id, next.to_judge);
      this.update();
    };
    const judge = linkButton(`tournaments/${next.id}`, "Judge", "primary");
    judge.addEventListener("click", () => setTimeout(putOff, 0));
    calls.show(CALL, {
      title: `${counted(next.to_judge, "held win")} to judge`,
      text: isolated(next.name),
      target: next.id,
      actions: [judge, button("Later", putOff)],
    });
  }
}
