import { button, iconButton, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * Returns a field for a list of one or more games, in order.
 * @param {import("../app/app.js").App} app
 * @param {{legend: string, item: string, add: string, max: number}} options
 */
export function gameList(app, { legend, item, add, max }) {
  const list = h("ol", { class: "deal-list" });
  const games = () => [...list.querySelectorAll("select")].map(({ value }) => value);
  const more = button(add, addRow, { class: "small" });

  function addRow() {
    const game = select(
      app.games.map(({ id, name }) => [id, name]),
      games().at(-1) ?? app.game().id,
      { "aria-label": `Game of this ${item}` },
    );
    const drop = () => {
      row.remove();
      more.disabled = false;
      more.focus();
    };
    const row = h("li", {}, game, iconButton("close", `Remove this ${item}`, drop));
    list.append(row);
    more.disabled = games().length === max;
  }
  addRow();
  const element = h("fieldset", { class: "choice" }, h("legend", {}, legend), list, more);
  return { element, games };
}
