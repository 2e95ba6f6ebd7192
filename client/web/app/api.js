/** Requests to the server. Paths are relative to the app's root, so a sub-path works. */

import { h } from "../ui/dom.js";

const TIMEOUT_MS = 30_000;
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** Its message is fit to show to a player. */
export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message @param {string} [code] */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * A path with those parameters that have a value.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, `${value}`]));
  return given.length ? `${path}?${search}` : path;
}

/** @param {string} path below `api/` @param {Query} [query] */
export function get(path, query = {}) {
  return request(withQuery(path, query), { method: "GET" });
}

/**
 * @param {"POST" | "PATCH" | "PUT" | "DELETE"} method
 * @param {string} path below `api/`
 * @param {object} [body]
 */
export function send(method, path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method, headers, body: JSON.stringify(body) });
}

/** Saves an answer as a file. Unlike a link, it can say why it failed.
 * @param {string} path below `api/`
 * @param {string} name
 */
export async function download(path, name) {
  const href = URL.createObjectURL(await request(path, { method: "GET" }, "blob"));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIMEOUT_MS);
}

/** @param {string} path @param {RequestInit} options @param {"json" | "blob"} [form] @returns {Promise<any>} */
async function request(path, options, form = "json") {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`api/${path}`, { ...options, signal, cache: "no-store" }).catch(
    () => null,
  );
  // A proxy in front of a stopped server answers with a page of its own.
  const answer = await response?.[response.ok ? form : "json"]().catch(() => null);
  if (response?.ok && answer) return answer;
  const status = answer ? (response?.status ?? 0) : 0;
  throw new ApiError(status, answer?.message ?? UNREACHABLE, answer?.code);
}
