/** This module lets a moderator admit a player to a private site, or shut them out. */

import { send } from "../app/api.js";
import { button } from "../ui/controls.js";
import { toast } from "../ui/toast.js";

/** Returns a button that a second press undoes. @param {string} id @param {boolean} admitted */
export function admissionButton(id, admitted) {
  const label = () => (admitted ? "Withdraw admission" : "Admit to the site");
  const toggle = async () => {
    await send(admitted ? "DELETE" : "PUT", "moderation/admissions/{id}", { id });
    admitted = !admitted;
    element.textContent = label();
    toast(admitted ? "They are admitted." : "They are not admitted any more.");
  };
  const element = button(label(), toggle, { class: "small" });
  return element;
}
