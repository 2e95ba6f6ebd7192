import { ApiError } from "../app/api.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { messageOf } from "../ui/toast.js";

/**
 * A part of a race's page that needs a request of its own. It is loaded again whenever `key`
 * changes, and after a lost connection if it failed. While `key` is falsy it is empty.
 * @param {import("./room.js").Room} room
 * @param {AbortSignal} signal
 * @param {() => unknown} key
 * @param {() => Promise<import("../ui/dom.js").Child>} load
 */
export function fetched(room, signal, key, load) {
  const element = h("div", { class: "contents" });
  /** @type {unknown} */
  let loadedFor = null;
  room.follow(signal, async () => {
    const wanted = key();
    if (wanted === loadedFor) return;
    loadedFor = wanted;
    try {
      const content = wanted ? await load() : null;
      if (loadedFor === wanted) fill(element, content);
    } catch (error) {
      fill(element, note(messageOf(error)));
      if (error instanceof ApiError && error.status === 0) loadedFor = null;
    }
  });
  return element;
}
