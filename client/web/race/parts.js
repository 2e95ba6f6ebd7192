/** This module builds the parts of a race's page that come and go. */

import { ApiError } from "../app/api.js";
import { fill, h, region } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { messageOf } from "../ui/toast.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Room } from "./room.js" */

/**
 * Returns a part that is built again whenever `key` changes. While `key` is falsy it is empty.
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {() => unknown} key
 * @param {() => Child | Child[]} build
 */
export function live(room, signal, key, build) {
  const element = h("div", { class: "contents" });
  const show = region(element, (wanted) => !!wanted && build());
  room.follow(signal, () => show(key()));
  return element;
}

/**
 * Returns such a part whose content needs a request. A retryable failure is tried again at the next
 * change.
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {() => unknown} key
 * @param {() => Promise<Child>} load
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
      if (error instanceof ApiError && error.retryable) loadedFor = null;
    }
  });
  return element;
}
