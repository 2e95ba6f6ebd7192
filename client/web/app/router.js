/**
 * The router shows the page for the address, and keeps links and the back button inside the app.
 */

import { identityPage } from "../account/identity-page.js";
import { closeDialogs } from "../ui/dialog.js";
import { ApiError } from "./api.js";
import { startBackground } from "./background.js";
import { failurePage } from "./failure.js";
import { dropFirstData } from "./first-data.js";
import { findPage } from "./input.js";
import { ROUTES } from "./routes.js";

/** @import { App } from "./app.js" */
/** @import { Shell } from "./shell.js" */

/**
 * An intent is what the person has just asked for by a click. It is no part of the address, so a
 * link, a reload or the back button never takes a seat or starts a clock.
 * @typedef {"join" | "ready" | "match"} Intent
 */

/**
 * @typedef {object} PageContext
 * @property {Record<string, string>} params They are still percent-encoded, so they fit in a path.
 *   An optional part that the address leaves out is undefined.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal It is aborted when the person leaves the page.
 * @property {Intent} [intent]
 */

/** @typedef {{title: string, content: Node}} Page A page that redirects renders null instead. */

export class Router {
  #app;
  #shell;
  /** @type {AbortController | null} */
  #leaving = null;

  /** @param {App} app @param {Shell} shell */
  constructor(app, shell) {
    this.#app = app;
    this.#shell = shell;
  }

  async start() {
    addEventListener("popstate", () => this.show());
    addEventListener("click", (event) => this.#followLink(event));
    await this.show();
    startBackground(this.#app);
  }

  /** @param {string} href @param {{replace?: boolean, intent?: Intent}} [options] */
  go(href, { replace = false, intent } = {}) {
    const url = new URL(href, document.baseURI);
    if (replace || url.href === location.href) history.replaceState(null, "", url);
    else history.pushState(null, "", url);
    return this.show(intent);
  }

  /** @param {Intent} [intent] */
  async show(intent) {
    if (this.#leaving) dropFirstData();
    this.#leaving?.abort();
    this.#leaving = new AbortController();
    const { signal } = this.#leaving;
    const path = cleanAddress();
    closeDialogs();
    this.#shell.showLoading();
    const page = await this.#render(path, signal, intent).catch((error) =>
      failurePage(error, () => this.show(intent), signal),
    );
    if (page && !signal.aborted) this.#shell.show(page, path);
  }

  /** @param {string} path @param {AbortSignal} signal @param {Intent} [intent] */
  async #render(path, signal, intent) {
    const route = ROUTES.find((candidate) => candidate.path.test(path));
    if (!route) throw new ApiError(404, "There is no page at this address.");
    const params = route.path.exec(path)?.groups ?? {};
    const query = new URLSearchParams(location.search);
    const interruption = identityPage(this.#app, path);
    if (interruption) return interruption;
    const { render } = await route.load();
    signal.throwIfAborted();
    return render(this.#app, { params, query, signal, intent });
  }

  /** @param {MouseEvent} event */
  #followLink(event) {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link?.href.startsWith(document.baseURI) || link.target || link.download || elsewhere)
      return;
    event.preventDefault();
    this.go(link.href);
  }
}

/** Drops what a chat has added to the address, such as a full stop, and returns the page's path. */
function cleanAddress() {
  const root = new URL(document.baseURI).pathname;
  const path = () => location.pathname.slice(root.length).replace(/\/$/, "");
  const isHome = path() && !/[a-z0-9]/i.test(path().replace(/%\w\w/g, ""));
  const page = isHome ? "" : findPage(`/${path()}${location.search}${location.hash}`);
  const url = page === null ? location.href : new URL(page, document.baseURI).href;
  if (url !== location.href) history.replaceState(history.state, "", url);
  return path();
}
