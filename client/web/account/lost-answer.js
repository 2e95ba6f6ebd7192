/**
 * This module recovers from an answer that is lost after the server has changed an account.
 * Repeating such a request would be refused, and the recovery code in its answer is stored nowhere.
 */

import { ApiError } from "../app/api.js";
import { prefer, preference } from "../app/preferences.js";
import { retryMs, sleep } from "../live/retry.js";

const MAX_TRIES = 5;

/**
 * Returns what a form calls to make its request. If an answer is lost, `finish` has to reach the
 * same result on the assumption that the request was carried out, and throw if it was not.
 * @template Result
 * @param {() => Promise<Result>} request
 * @param {() => Promise<Result>} finish
 * @param {boolean} [inDoubt] It says whether an earlier page's answer may have been lost.
 */
export function withLostAnswerRecovery(request, finish, inDoubt = false) {
  return () =>
    request().catch((error) => {
      inDoubt ||= error.inDoubt;
      if (!inDoubt) throw error;
      return withRetries(finish).catch((failure) => {
        throw failure.retryable ? failure : error;
      });
    });
}

/** @template Result @param {() => Promise<Result>} request @returns {Promise<Result>} */
async function withRetries(request) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ApiError && error.inDoubt) || tries === MAX_TRIES) throw error;
    }
    await sleep(retryMs(tries));
  }
}

/**
 * Makes a request for a recovery code, and notes that on this device until `markCodeSaved`. If the
 * page is closed too early, the account page then offers a new code.
 * @template Result
 * @param {() => Promise<Result>} request
 */
export async function askingForCode(request) {
  const wasUnsaved = isCodeUnsaved();
  prefer("unsavedCode", "yes");
  return request().catch((error) => {
    if (!error.inDoubt && !wasUnsaved) markCodeSaved();
    throw error;
  });
}

export const isCodeUnsaved = () => preference("unsavedCode") === "yes";

export const markCodeSaved = () => prefer("unsavedCode", "");
