import { h, region } from "../ui/dom.js";
import { ApiError } from "./api.js";

/** @import { Child } from "../ui/dom.js" */

const POLL_MS = 10_000;

/**
 * A poller loads a page's data again and again while the page is in view, since other people change
 * that data too.
 * @template Data
 */
export class Poller extends EventTarget {
  #load;
  #asked = 0;

  /**
   * @param {import("./router.js").Router} router
   * @param {Data} data
   * @param {() => Promise<Data>} load
   * @param {AbortSignal} signal
   */
  constructor(router, data, load, signal) {
    super();
    this.data = data;
    this.#load = load;
    /**
     * Shows the page afresh once the server refuses for good, so that it says why.
     * @param {unknown} error
     */
    const giveUp = (error) => {
      if (error instanceof ApiError && !error.retryable && !signal.aborted) router.show();
    };
    const poll = () => document.hidden || this.refresh().catch(giveUp);
    const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : poll()), POLL_MS);
    document.addEventListener("visibilitychange", poll, { signal });
  }

  async refresh() {
    const asked = ++this.#asked;
    const data = await this.#load();
    if (asked !== this.#asked) return;
    this.data = data;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Returns a part of the page that is built again only when what it picks has changed.
   * @template Picked
   * @param {(data: Data) => Picked} pick
   * @param {(picked: Picked) => Child | Child[]} build
   */
  part(pick, build) {
    const element = h("div", { class: "contents" });
    const show = region(element, build);
    this.addEventListener("change", () => show(pick(this.data)));
    show(pick(this.data));
    return element;
  }
}
