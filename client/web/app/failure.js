import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { banner, linkButton } from "../ui/layout.js";
import { messageOf } from "../ui/toast.js";
import { ApiError, send, withQuery } from "./api.js";

const RETRY_MS = 3000;

/**
 * Returns a page in place of one that could not be shown. It retries by itself where that may help.
 * @param {unknown} error
 * @param {() => void} retry
 * @param {AbortSignal} signal
 * @returns {import("./router.js").Page | null}
 */
export function failurePage(error, retry, signal) {
  if (signal.aborted) return null;
  const home = linkButton("./", "Go to the home page");
  if (!(error instanceof ApiError)) {
    reportError(error);
    const reload = button("Reload", () => location.reload(), { class: "primary" });
    return page("This page did not load", messageOf(error), [reload, home]);
  }
  if (error.code === "banned") {
    const signOut = () => send("DELETE", "session").then(() => location.reload());
    return page("You are banned", messageOf(error), [button("Sign out", signOut)]);
  }
  if (error.status === 401) {
    const text = "Sign in, or ask the organiser for an invitation.";
    return page("Members only", text, [signInButton(), home]);
  }
  if (!error.retryable) {
    return page(error.status === 404 ? "Not found" : "Not available", messageOf(error), [home]);
  }
  const timer = setTimeout(retry, RETRY_MS);
  signal.addEventListener("abort", () => clearTimeout(timer));
  const again = button("Try now", retry, { class: "primary" });
  return page("Waiting for the server", `${messageOf(error)} This page keeps trying.`, [again]);
}

/** Returns a link to the sign-in page, which leads back here afterwards. */
export function signInButton() {
  const next = location.href.slice(document.baseURI.length);
  return linkButton(withQuery("sign-in", { next }), "Sign in", "primary");
}

/**
 * Returns a page with one message and some buttons.
 * @param {string} eyebrow @param {string} title
 * @param {(string | Node)[]} text @param {HTMLElement[]} actions
 */
export function noticePage(eyebrow, title, text, actions) {
  const content = banner(eyebrow, title, h("p", {}, text), h("div", { class: "row" }, actions));
  return { title, content: h("div", { class: "page narrow" }, content) };
}

/** @param {string} title @param {string} text @param {HTMLElement[]} actions */
function page(title, text, actions) {
  return noticePage("Sorry", title, [text], actions);
}
