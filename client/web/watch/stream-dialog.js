/** This dialog makes a stream overlay's address, and lists, reuses and revokes earlier ones. */

import { get, send } from "../app/api.js";
import { button, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, region } from "../ui/dom.js";
import { isolated, localMoment } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { shareButtons } from "../ui/share.js";
import { toast } from "../ui/toast.js";
import { DEFAULT_OPTIONS, overlayAddress } from "./overlay-address.js";

/** @styles "../styles/watch.css" */

/** @import { App } from "../app/app.js" */
/** @import { WatchKey } from "../types.js" */

/** @typedef {{race: string} | {tournament: string}} Subject */

const BOARD_COUNTS = [0, 1, 2, 4, 9, 16];

/**
 * The start of a race closes every dialog, so the newest key is kept until the tab is reloaded.
 * @type {{id: string, key: string, subject: string} | null}
 */
let newest = null;

/**
 * @param {App} app
 * @param {Subject} [subject] Without one, the dialog only lists and revokes.
 */
export async function openStreamDialog(app, subject) {
  const follows = subject && "race" in subject ? "this race and its rematches" : "this tournament";
  const address = h("div", { class: "stack" });
  const overlays = h("div", { class: "stack" });
  const showAddress = region(address, (/** @type {string | undefined} */ key) =>
    key ? addressForm(app.shareRoot, key) : button("Make an address", make, { class: "primary" }),
  );

  async function make() {
    if (!subject) return;
    await app.identity.signIn();
    const { id, key } = await send("POST", "watch-keys", {}, subject);
    newest = { id, key, subject: JSON.stringify(subject) };
    await update();
    address.querySelector("button")?.focus();
  }

  async function update() {
    const { keys } = app.identity.id ? await get("watch-keys") : { keys: [] };
    const isCurrent = newest?.subject === JSON.stringify(subject);
    const fresh = isCurrent && keys.some(({ id }) => id === newest?.id) ? newest : null;
    showAddress(fresh?.key);
    const rows = keys.reverse().map((key) => row(key, key.id === fresh?.id));
    const list = [h("h3", {}, "Your overlays"), h("ul", { class: "watch-keys" }, rows)];
    fill(overlays, rows.length ? list : !subject && note("You have none."));
  }

  /** @param {WatchKey} key @param {boolean} isFresh */
  function row({ id, title, created_at }, isFresh) {
    const made = localMoment(created_at);
    /** @param {string} label @param {() => Promise<unknown>} change @param {string} outcome */
    const action = (label, change, outcome) => {
      const run = async () => {
        await change();
        if (id === newest?.id) newest = null;
        await update();
        dialog.querySelector("button")?.focus();
        toast(outcome);
      };
      const name = `${label}: ${isolated(title)}, made ${made}`;
      return button(label, run, { class: "small", "aria-label": name });
    };
    const reuse = () => send("PATCH", "watch-keys/{id}", { id }, subject ?? {});
    const revoke = () => send("DELETE", "watch-keys/{id}", { id });
    return h(
      "li",
      {},
      h("div", {}, nameText(title), h("small", {}, made)),
      subject && !isFresh && action("Show this", reuse, `That overlay now shows ${follows}.`),
      action("Revoke", revoke, "Revoked. Its address shows nothing any more."),
    );
  }

  await update();
  const introduction = subject
    ? [
        h("p", {}, `An overlay shows ${follows} on a transparent ground, with no join code.`),
        note("It sees the boards that you may see as a spectator, so none while you are playing."),
        address,
      ]
    : h("p", {}, "To make one, choose “Stream this” in a race or a tournament.");
  const dialog = openDialog(subject ? "Stream this" : "Stream overlays", introduction, overlays);
}

/** @param {string} root @param {string} key */
function addressForm(root, key) {
  const [clock, standings] = [0, 1].map(() => h("input", { type: "checkbox", checked: true }));
  const boards = select(
    BOARD_COUNTS.map((count) => [`${count}`, count > 1 ? `Up to ${count}` : `${count || "None"}`]),
    `${DEFAULT_OPTIONS.boards}`,
  );
  const address = h("input", { readonly: true, "aria-label": "The overlay’s address" });
  address.addEventListener("focus", () => address.select());
  const preview = h("a", { class: "button", target: "_blank" }, "Preview");
  const update = () => {
    const options = { clock: clock.checked, standings: standings.checked, boards: +boards.value };
    address.value = overlayAddress(root, key, options);
    preview.href = address.value;
  };
  update();
  return [
    h(
      "div",
      { class: "row fields", onchange: update },
      h("label", { class: "check" }, clock, "Clock"),
      h("label", { class: "check" }, standings, "Standings"),
      field("Boards", boards),
    ),
    address,
    h("div", { class: "row" }, shareButtons(address, "Copy address")[0], preview),
    note(
      "In OBS, add a Browser source of 1920 × 1080 with this address. Copy it now, since the server keeps no copy. Anyone who has it can watch.",
    ),
  ];
}
