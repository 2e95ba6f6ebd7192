/** This dialog makes a stream overlay's address, and lists, reuses and revokes earlier ones. */

import { get, send } from "../app/api.js";
import { button, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { isolated, localMoment } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";
import { shareButtons } from "../ui/share.js";
import { toast } from "../ui/toast.js";
import { DEFAULT_OPTIONS, overlayAddress } from "./overlay-address.js";
import { loadStyleSheet } from "./style-sheet.js";

/** @import { App } from "../app/app.js" */
/** @import { WatchKey } from "../types.js" */

/** @typedef {{race: string} | {tournament: string}} Subject */

const BOARD_COUNTS = [0, 1, 2, 4, 9, 16];

/** @param {App} app @param {Subject} subject */
export async function openStreamDialog(app, subject) {
  const earlier = h("div", { class: "stack" });
  const fresh = h("div", { class: "stack" });
  const create = button("Make an address", make, { class: "primary" });
  let freshId = "";

  async function make() {
    await app.identity.signIn();
    const { id, key } = await send("POST", "watch-keys", {}, subject);
    freshId = id;
    fill(fresh, addressForm(app.shareRoot, key));
    fresh.querySelector("button")?.focus();
    await list();
  }

  async function list() {
    const { keys } = app.identity.id ? await get("watch-keys") : { keys: [] };
    const rows = keys.reverse().map(row);
    fill(
      earlier,
      rows.length > 0 && [h("h3", {}, "Your overlays"), h("ul", { class: "watch-keys" }, rows)],
    );
  }

  /** @param {WatchKey} key */
  function row({ id, title, created_at }) {
    const made = localMoment(created_at);
    /** @param {string} label @param {() => Promise<string>} change */
    const action = (label, change) => {
      const run = async () => {
        const outcome = await change();
        await list();
        fresh.querySelector("button")?.focus();
        toast(outcome);
      };
      const name = `${label}: ${isolated(title)}, made ${made}`;
      return button(label, run, { class: "small", "aria-label": name });
    };
    const reuse = action("Show this", async () => {
      await send("PATCH", "watch-keys/{id}", { id }, subject);
      return `That overlay now shows ${follows}.`;
    });
    const revoke = action("Revoke", async () => {
      await send("DELETE", "watch-keys/{id}", { id });
      if (id === freshId) fill(fresh, create);
      return "Revoked. Its address shows nothing any more.";
    });
    const what = h("div", {}, nameText(title), h("small", {}, made));
    return h("li", {}, what, id !== freshId && reuse, revoke);
  }

  await Promise.all([list(), loadStyleSheet("watch")]);
  const follows = "race" in subject ? "this race and its rematches" : "this tournament";
  openDialog(
    "Stream this",
    h("p", {}, `An overlay shows ${follows} on a transparent ground, with no join code.`),
    note("It sees the boards that you may see as a spectator, so none while you are playing."),
    fill(fresh, create),
    earlier,
  );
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
    h("div", { class: "row share" }, address, shareButtons(address, "Copy address")[0], preview),
    note(
      "In OBS, add a Browser source of 1920 × 1080 with this address. It is shown only this once, and anyone who has it can watch.",
    ),
  ];
}
