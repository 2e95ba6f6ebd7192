/** Requests to the server. Paths are relative to the app's root, so a sub-path works. */

const TIMEOUT_MS = 30_000;
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** Its message is fit to show to a player. */
export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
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

/** @param {"POST" | "PATCH"} method @param {string} path below `api/` @param {object} [body] */
export function send(method, path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method, headers, body: JSON.stringify(body) });
}

/** @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function request(path, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`api/${path}`, { ...options, signal, cache: "no-store" }).catch(
    () => null,
  );
  // A proxy in front of a stopped server answers with a page of its own.
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new ApiError(answer ? (response?.status ?? 0) : 0, answer?.message ?? UNREACHABLE);
}
