import { get } from "../../app/api.js";
import { fill, h } from "../../ui/dom.js";
import { note } from "../../ui/layout.js";
import { shareButtons } from "../../ui/share.js";
import { messageOf } from "../../ui/toast.js";

/**
 * Offers an open deal as text, and the position at which the viewer's own game stopped.
 * @param {import("../room.js").Room} room
 */
export function positionText({ race, mine }) {
  const { player } =
    mine ?? race.standings.find(({ kind }) => kind === "person") ?? race.standings[0];
  const content = h("div", { class: "stack" });
  const element = h("details", { class: "panel" }, h("summary", {}, "This deal as text"), content);
  element.addEventListener("toggle", async () => {
    if (!element.open) return;
    try {
      const { layout, position } = await get("races/{code}/notation/{id}", {
        code: race.code,
        id: player,
      });
      const stopped = mine && mine.state !== "won" && position !== layout;
      fill(
        content,
        copyable(layout, "the deal"),
        stopped && copyable(position, "your last position"),
      );
    } catch (error) {
      fill(content, note(messageOf(error)));
    }
  });
  return element;
}

/** @param {string} text @param {string} what */
function copyable(text, what) {
  const rows = text.trim().split("\n").length;
  const props = {
    class: "position-text",
    readonly: true,
    rows,
    wrap: "off",
    "aria-label": `Text of ${what}`,
  };
  const source = h("textarea", props, text);
  return [source, h("div", { class: "row" }, shareButtons(source, `Copy ${what}`))];
}
