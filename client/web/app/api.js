/** Requests to the server. Paths are relative to the app's root, so a sub-path works. */

import { h } from "../ui/dom.js";

const TIMEOUT_MS = 30_000;
/** For a question that is simply asked again if it gets no answer. */
export const PROBE_TIMEOUT_MS = 8000;
const PLAYER_HEADER = "Samedeal-Player";
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** Its message is fit to show to a player. */
export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message @param {string} [code] */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Whether the server may have carried out the request all the same. */
  get inDoubt() {
    return this.status === 0 || this.status >= 500;
  }

  /** Whether the same request may succeed later. */
  get retryable() {
    return this.inDoubt || this.status === 429;
  }
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** @type {{actingFor: string | null, refresh(): Promise<void>} | null} */
let caller = null;

/**
 * From now on writes and sockets name this identity's player, so that the server refuses them if
 * the cookie has become someone else's.
 * @param {NonNullable<typeof caller>} identity
 */
export function actFor(identity) {
  caller = identity;
}

/** The player whom this tab takes itself for, as the server expects it to be named. */
export const namedPlayer = () => caller && (caller.actingFor ?? "nobody");

/** Asks the server who is signed in, which interrupts the page if it is someone else. */
export const checkPlayer = async () => caller?.refresh();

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

/** @param {string} path below `api/` @param {Query} [query] @param {number} [timeoutMs] */
export function get(path, query = {}, timeoutMs = TIMEOUT_MS) {
  const options = { signal: AbortSignal.timeout(timeoutMs) };
  // Checking the player reads the session, which must not set off another check.
  const refusals = path === "session" ? [] : ["unauthorized"];
  return request(withQuery(path, query), options).catch(checkingPlayerAfter(refusals));
}

/**
 * @param {"POST" | "PATCH" | "PUT" | "DELETE"} method
 * @param {string} path below `api/`
 * @param {object} [body]
 */
export function send(method, path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return requestAsPlayer(path, { method, headers, body: JSON.stringify(body) });
}

/** Saves an answer as a file. Unlike a link, it can say why it failed.
 * @param {string} path below `api/`
 * @param {string} name
 */
export async function download(path, name) {
  const href = URL.createObjectURL(await requestAsPlayer(path, {}, "blob"));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIMEOUT_MS);
}

/** @param {string} path @param {RequestInit} options @param {"json" | "blob"} [form] */
async function requestAsPlayer(path, options, form) {
  const player = namedPlayer();
  const headers = new Headers(options.headers);
  if (player) headers.set(PLAYER_HEADER, player);
  const refusals = ["unauthorized", "wrong_player", "banned"];
  return request(path, { ...options, headers }, form).catch(checkingPlayerAfter(refusals));
}

/** These refusals mean that the tab may be wrong about its player. @param {string[]} codes */
function checkingPlayerAfter(codes) {
  return async (/** @type {ApiError} */ error) => {
    if (codes.includes(error.code ?? "")) await checkPlayer().catch(() => null);
    throw error;
  };
}

/** @param {string} path @param {RequestInit} options @param {"json" | "blob"} [form] @returns {Promise<any>} */
async function request(path, options, form = "json") {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`api/${path}`, { signal, ...options, cache: "no-store" }).catch(
    () => null,
  );
  // A proxy in front of a stopped server answers with a page of its own.
  const answer = await response?.[response.ok ? form : "json"]().catch(() => null);
  if (response?.ok && answer) return answer;
  if (!response || typeof answer?.code !== "string") throw new ApiError(0, UNREACHABLE);
  throw new ApiError(response.status, answer.message, answer.code);
}
