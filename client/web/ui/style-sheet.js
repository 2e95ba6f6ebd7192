import { h } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** Loads a style sheet that most pages do not need, once. @param {string} name */
export function loadStyleSheet(name) {
  const load = () =>
    new Promise((onload, reject) => {
      const onerror = () => {
        loading.delete(name);
        reject(new Error("the server cannot be reached"));
      };
      const href = `static/styles/${name}.css`;
      document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
    });
  if (!loading.has(name)) loading.set(name, load());
  return loading.get(name);
}
