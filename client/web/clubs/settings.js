/** This module holds the dialog and fields in which an organiser sets a club up. */

import { send } from "../app/api.js";
import { button, checkField, field, form, select } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { disambiguated, spokenName } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Club } from "../types.js" */

const DELETE = {
  title: "Delete this club?",
  text: "Its events go too, and this cannot be undone. Players keep their own results.",
  yes: "Delete the club",
  no: "Keep it",
};

/** @param {string} label */
export function nameField(label, value = "") {
  const input = h("input", { value, required: true, dir: "auto", autocomplete: "off" });
  return { input, label: field(label, input) };
}

/** @param {boolean} checked */
export function approvalBox(checked) {
  const input = h("input", { type: "checkbox", checked });
  return { input, label: h("label", { class: "check" }, input, "I admit each new member myself") };
}

/** @param {App} app @param {Club} club */
export function openClubSettings({ router }, club) {
  const [name, approval] = [nameField("Club name", club.name), approvalBox(club.approval)];
  const publicBoards = h("input", { type: "checkbox", checked: club.public_boards });
  const organiser = select(
    disambiguated(club.members).map((member) => [member.player, spokenName(member)]),
    club.organiser,
  );
  const save = async () => {
    await send(
      "PATCH",
      "clubs/{id}",
      { id: club.id },
      {
        name: name.input.value,
        approval: approval.input.checked,
        public_boards: publicBoards.checked,
        organiser: organiser.value === club.organiser ? undefined : organiser.value,
      },
    );
    await router.show();
  };
  const erase = async () => {
    if (!(await confirmed(DELETE))) return;
    await send("DELETE", "clubs/{id}", { id: club.id });
    await router.go("clubs", { replace: true });
  };
  const actions = h(
    "div",
    { class: "spread" },
    button("Delete the club…", erase, { class: "danger" }),
    h("button", { class: "primary" }, "Save"),
  );
  const handOver = field("Organiser (hand the club over before you leave)", organiser);
  const sharing = checkField(
    "Non-members may read the club’s leaderboards, as on its own website",
    publicBoards,
  );
  const fields = [name.label, approval.label, sharing, handOver, actions];
  openDialog("Club settings", form({ class: "stack" }, save, fields));
}
