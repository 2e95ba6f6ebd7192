/** This module shows what the server made of a pasted layout, and offers to play it. */

import { send } from "../app/api.js";
import { hostRace, practise } from "../app/new-race.js";
import { mountBoard } from "../table/board-view.js";
import { button, choice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { note, panel } from "../ui/layout.js";
import { messageOf, toast } from "../ui/toast.js";

/** @import { App } from "../app/app.js" */
/** @import { CheckedLayout, Game } from "../types.js" */

const VERDICTS = {
  winnable: "The solver can win it.",
  lost: "It cannot be won.",
  unknown: "The solver cannot tell whether it can be won.",
};

export class LayoutPreview {
  #app;
  #question = h("div", { class: "contents layout-readings" });
  #body = h("div", { class: "contents" });
  #status = h("p", { role: "status" });
  /** @type {{destroy(): void} | null} */
  #board = null;
  #asked = 0;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.element = panel("The board", this.#question, this.#status, this.#body);
    this.clear();
  }

  /** Forgets the layout, and any answer that is on its way. */
  clear() {
    this.#reset("It shows here once the layout has been read.");
    fill(this.#question);
  }

  /** Throws the server's reason if the text is no layout. @param {Game} game @param {string} text */
  async read(game, text) {
    this.clear();
    await this.#show(game, text);
  }

  /** @param {string} status */
  #reset(status) {
    this.#board?.destroy();
    this.#board = null;
    fill(this.#body);
    fill(this.#status, status);
    return ++this.#asked;
  }

  /** @param {Game} game @param {string} text */
  async #show(game, text) {
    const asked = this.#reset("Reading it, and asking the solver…");
    const body = { game: game.id, layout: text };
    const request = this.#app.identity.signIn().then(() => send("POST", "layouts", {}, body));
    const answer = await request.catch((error) => {
      if (asked !== this.#asked) return null;
      this.clear();
      throw error;
    });
    if (!answer || asked !== this.#asked) return;
    const { layout, board, verdict, readings } = answer;
    if (!layout || !board) return this.#ask(game, readings);
    const app = this.#app;
    const race = { game: game.id, deal: { layout } };
    const felt = h("div", { class: "layout-board" });
    const actions = [
      button("Practise it", () => practise(app, race), { class: "primary" }),
      button("Race a friend on it", () => hostRace(app, race)),
    ];
    fill(this.#status, h("b", {}, VERDICTS[verdict ?? "unknown"]));
    fill(this.#body, felt, h("div", { class: "row" }, actions), note("A layout is never ranked."));
    const view = mountBoard(felt, game);
    view.show(board);
    this.#board = view;
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** The choice stays, so that both boards can be looked at. @param {Game} game @param {CheckedLayout["readings"]} readings */
  #ask(game, readings) {
    /** @type {[string, string][]} */
    const options = readings.map(({ label, layout }) => [layout, label]);
    /** @param {string} layout */
    const choose = (layout) => this.#show(game, layout).catch((error) => toast(messageOf(error)));
    fill(this.#question, choice("Which do you mean?", options, "", choose));
    fill(this.#status, "It can be read in more than one way.");
    this.element.scrollIntoView({ block: "nearest" });
  }
}
