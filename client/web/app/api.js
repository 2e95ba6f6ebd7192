/**
 * This module makes the requests to the server. A call names its endpoint by method and route,
 * which gives `tsc` the types of its parameters, body and answer. URLs are relative to the app's
 * root, so the app works under a sub-path.
 */

import { h } from "../ui/dom.js";
import { dropFirstData, takeFirstData } from "./first-data.js";

/** @import { Answer, ErrorBody, ErrorCode } from "../types.js" */
/** @import { Method, Params, ParamsArgument, Route, SendArguments } from "../types.js" */

const TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 8000;
const PLAYER_HEADER = "Samedeal-Player";
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** This error reports a failed request, in a message that is fit to show to a player. */
export class ApiError extends Error {
  /**
   * @param {number} status It is 0 if there was no answer.
   * @param {string} message
   * @param {ErrorCode} [code]
   */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Returns whether the server may have carried out the request all the same. */
  get inDoubt() {
    return this.status === 0 || this.status >= 500;
  }

  /** Returns whether the same request may succeed later. */
  get retryable() {
    return this.inDoubt || this.status === 429;
  }
}

/** Lets a background request fail quietly, but not a bug. @param {unknown} error */
export function ignoreRequestFailure(error) {
  if (!(error instanceof ApiError)) throw error;
}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** @type {{actingFor: string | null, refresh(): Promise<void>} | null} */
let caller = null;

/**
 * Makes later writes and sockets name this identity's player, so that the server refuses them if
 * the cookie has become someone else's.
 * @param {NonNullable<typeof caller>} identity
 */
export function actFor(identity) {
  caller = identity;
}

/** Returns this tab's player, as the server expects it to be named. */
export const namedPlayer = () => caller && (caller.actingFor ?? "nobody");

/** Asks the server who is signed in, which interrupts the page if it is someone else. */
export const checkPlayer = async () => caller?.refresh();

/**
 * Returns the path with a query of those parameters that have a value.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, `${value}`]));
  return given.length ? `${path}?${search}` : path;
}

/**
 * Reads from an endpoint.
 * @template {Route<"GET">} R
 * @param {R} route
 * @param {ParamsArgument<"GET", R>} rest
 * @returns {Promise<Answer<"GET", R>>}
 */
export function get(route, ...[params]) {
  return read(route, params, TIMEOUT_MS);
}

/**
 * Reads from an endpoint that answers in plain text.
 * @template {Route<"GET">} R
 * @param {R} route
 * @param {Params<"GET", R>} params
 * @returns {Promise<string>}
 */
export const getText = (route, params) => request(apiUrl(route, params), {}, "text");

/**
 * Reads as `get` does but gives up sooner, for a request that is repeated if it gets no answer.
 * @template {Route<"GET">} R
 * @param {R} route
 * @param {Params<"GET", R>} params
 * @returns {Promise<Answer<"GET", R>>}
 */
export function probe(route, params) {
  return read(route, params, PROBE_TIMEOUT_MS);
}

/**
 * Writes to an endpoint, as this tab's player.
 * @template {Exclude<Method, "GET">} M
 * @template {Route<M>} R
 * @param {M} method
 * @param {R} route
 * @param {SendArguments<M, R>} rest
 * @returns {Promise<Answer<M, R>>}
 */
export function send(method, route, ...[params, body]) {
  dropFirstData();
  const headers = { "Content-Type": "application/json" };
  const options = { method, headers, body: JSON.stringify(body ?? {}) };
  return requestAsPlayer(apiUrl(route, params), options);
}

/**
 * Saves an answer as a file. Unlike a link, this can say why it failed.
 * @template {Route<"GET">} R
 * @param {R} route
 * @param {Params<"GET", R>} params
 * @param {string} name
 */
export async function download(route, params, name) {
  const href = URL.createObjectURL(await requestAsPlayer(apiUrl(route, params), {}, "blob"));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIMEOUT_MS);
}

/**
 * Returns the address of an endpoint, for an element that fetches it.
 * @template {Route<"GET">} R
 * @param {R} route
 * @param {Params<"GET", R>} params
 */
export const urlOf = (route, params) => apiUrl(route, params);

/**
 * Fills in the parameters that the route names, and puts the others in the query. A path's
 * parameter goes in as it is, since it is an id or a part of the page's address.
 * @param {string} route @param {unknown} params
 */
function apiUrl(route, params) {
  const query = { .../** @type {Query} */ (params) };
  const path = route.replace(/\{(\w+)\}/g, (_, name) => {
    const value = query[name];
    delete query[name];
    return `${value}`;
  });
  return withQuery(`api/${path}`, query);
}

/**
 * @template Result
 * @param {string} route @param {unknown} params @param {number} timeoutMs
 * @returns {Promise<Result>}
 */
async function read(route, params, timeoutMs) {
  const url = apiUrl(route, params);
  const sent = takeFirstData(url);
  if (sent) return /** @type {Result} */ (sent);
  const options = { signal: AbortSignal.timeout(timeoutMs) };
  // Checking the player reads the session, which must not set off another check.
  /** @type {ErrorCode[]} */
  const refusals = route === "session" ? [] : ["unauthorized"];
  return request(url, options).catch(checkingPlayerAfter(refusals));
}

/**
 * @template Result
 * @param {string} url @param {RequestInit} options @param {"json" | "blob"} [format]
 * @returns {Promise<Result>}
 */
async function requestAsPlayer(url, options, format) {
  const player = namedPlayer();
  const headers = new Headers(options.headers);
  if (player) headers.set(PLAYER_HEADER, player);
  /** @type {ErrorCode[]} */
  const refusals = ["unauthorized", "wrong_player", "banned"];
  return request(url, { ...options, headers }, format).catch(checkingPlayerAfter(refusals));
}

/**
 * Returns an error handler that checks the player after one of these refusals, which mean that the
 * tab may be wrong about who is signed in.
 * @param {ErrorCode[]} codes
 */
function checkingPlayerAfter(codes) {
  return async (/** @type {ApiError} */ error) => {
    const isInDoubt = [...codes, "not_invited"].includes(error.code ?? "");
    if (isInDoubt) await checkPlayer().catch(() => null);
    throw error;
  };
}

/**
 * @template Result
 * @param {string} url @param {RequestInit} options @param {"json" | "blob" | "text"} [format]
 * @returns {Promise<Result>}
 */
async function request(url, options, format = "json") {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { signal, ...options, cache: "no-store" }).catch(() => null);
  if (response?.ok) {
    const answer = await response[format]().catch(() => null);
    if (answer) return answer;
  } else if (response) {
    // A proxy in front of a stopped server answers with a page of its own.
    /** @type {Partial<ErrorBody> | null} */
    const error = await response.json().catch(() => null);
    if (typeof error?.code === "string") {
      throw new ApiError(response.status, `${error.message}`, error.code);
    }
  }
  throw new ApiError(0, UNREACHABLE);
}
