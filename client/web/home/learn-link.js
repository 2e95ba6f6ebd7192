import { h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** Returns the way to the chosen game's guided deal. @param {import("../app/app.js").App} app */
export function learnLink(app) {
  const title = h("b");
  const words = h("span", {}, title, h("small", {}, "A short guided deal teaches the rules"));
  const element = h("a", { class: "panel learn" }, words, icon("forward"));
  const update = () => {
    const { id, name } = app.game();
    element.href = `learn/${id}`;
    setText(title, `Learn ${name}`);
  };
  update();
  return { element, update };
}
