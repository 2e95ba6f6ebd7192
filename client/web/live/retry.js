/**
 * This module waits for the server before a socket is opened again.
 *
 * Firefox delays a websocket by longer after each one that failed, up to a minute, and the player's
 * clock would run meanwhile. So only HTTP requests are retried. Unlike a refused handshake, their
 * answers also say why: the player was signed out, or the race is gone.
 */

import { ApiError, checkPlayer } from "../app/api.js";

const FIRST_RETRY_MS = 250;
/** At this pace 100 browsers use a third of the requests that their one address may make. */
const MAX_RETRY_MS = 2000;
const RATE_LIMITED_RETRY_MS = 8000;

/**
 * Returns the next delay, with jitter so that not everyone reaches a restarted server at once.
 * @param {number} failures
 */
export function retryMs(failures) {
  return jittered(Math.min(FIRST_RETRY_MS * 2 ** failures, MAX_RETRY_MS));
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Asks until the server can host play, and then calls `connect`, or `onRefused` if it never will.
 * If the player has changed, the page is left, which must abort `signal`.
 * @param {{delayMs: number, probe?: () => Promise<unknown>, signal: AbortSignal}} wait The probe
 *   must also succeed.
 * @param {() => void} connect
 * @param {(refusal: ApiError) => void} onRefused
 */
export async function whenServerAnswers({ delayMs, probe, signal }, connect, onRefused) {
  await sleep(delayMs);
  for (let failures = 1; !signal.aborted; failures += 1) {
    const error = await failureOf(probe, signal);
    if (signal.aborted) return;
    if (!error) return connect();
    if (!error.retryable) return onRefused(error);
    await sleep(error.status === 429 ? jittered(RATE_LIMITED_RETRY_MS) : retryMs(failures));
  }
}

/** @param {(() => Promise<unknown>) | undefined} probe @param {AbortSignal} signal */
async function failureOf(probe, signal) {
  try {
    await checkPlayer();
    if (!signal.aborted) await probe?.();
    return null;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

/** @param {number} ms */
const jittered = (ms) => ms * (0.5 + Math.random() / 2);
