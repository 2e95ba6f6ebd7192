import { prefer, preference } from "../app/preferences.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * Returns the host's notice. Once it is dismissed, it stays away until its text changes.
 * @param {import("../app/identity.js").Identity} identity
 */
export function siteNotice(identity) {
  const text = h("p", { dir: "auto" });
  const dismiss = iconButton("close", "Dismiss the notice", () => {
    prefer("dismissedNotice", identity.site.notice ?? "");
    update();
    document.querySelector("main")?.focus({ preventScroll: true });
  });
  const box = h("div", { class: "notice spread" }, text, dismiss);
  const element = h("aside", { class: "site-notice", "aria-label": "Notice" }, box);
  const update = () => {
    const { notice, admitted } = identity.site;
    text.textContent = notice;
    element.hidden = !notice || !admitted || notice === preference("dismissedNotice");
  };
  identity.addEventListener("change", update);
  update();
  return element;
}
