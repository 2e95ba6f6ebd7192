/** On this page a layout is pasted, to practise or race it. */

import { layoutAdvice, layoutShape } from "../layouts/format.js";
import { LayoutPreview } from "../layouts/preview.js";
import { field, form, select } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { gameTitle } from "../ui/games.js";
import { banner, note, panel } from "../ui/layout.js";

/** @styles "../styles/layout-page.css" */

/**
 * @param {import("../app/app.js").App} app @param {import("../app/router.js").PageContext} context
 */
export async function render(app, { params, signal }) {
  const games = select(
    app.games.map((game) => [game.id, gameTitle(game)]),
    app.game(params.game).id,
  );
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const text = h("textarea", { class: "layout-text", rows: 11, required: true, ...plain });
  const advice = note();
  const explain = () => {
    text.placeholder = layoutShape(app.game(games.value));
    setText(advice, layoutAdvice(app.game(games.value)));
  };
  explain();
  const preview = new LayoutPreview(app);
  signal.addEventListener("abort", () => preview.clear());
  const paste = form(
    { class: "stack" },
    () => preview.read(app.game(games.value), text.value),
    field("Game", games),
    field("Layout", text),
    advice,
    h("button", { class: "primary" }, "Read the layout"),
  );
  text.addEventListener("input", (event) => {
    preview.clear();
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") paste.requestSubmit();
  });
  games.addEventListener("change", () => {
    explain();
    preview.clear();
    if (text.value) paste.requestSubmit();
  });
  const title = "Play a layout";
  const lead = h("p", { class: "lead" }, "Paste a deal or a position, and practise or race it.");
  const columns = h("div", { class: "columns" }, panel("Paste it", paste), preview.element);
  return {
    title,
    content: h("div", { class: "page" }, banner("Your own cards", title, lead), columns),
  };
}
