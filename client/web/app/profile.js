import { field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { note } from "../ui/layout.js";

/** @import { Identity } from "./identity.js" */

/** @param {Identity} identity */
export function openProfile(identity) {
  const name = nameInput(identity);
  const save = async () => {
    await identity.signIn(name.value);
    dialog.close();
  };
  const submit = h("button", { class: "primary" }, "Save");
  const dialog = openDialog(
    "Your profile",
    form({}, save, h("div", { class: "row fields" }, field("Your name", name), submit)),
    identity.claimed && note("You sign in with this name. Changing it frees the old one."),
    h(
      "div",
      { class: "menu" },
      identity.id && menuLink(`players/${identity.id}`, "Your results and best times"),
      menuLink("account", identity.claimed ? "Your account" : "Claim your name"),
      !identity.claimed && menuLink("sign-in", "Sign in"),
      menuLink("transfer", "Move to or from another browser"),
    ),
  );
  name.select();
}

/** @param {Identity} identity */
export function nameInput(identity) {
  const props = { value: identity.name, required: true, dir: "auto", autocomplete: "nickname" };
  return followingName(h("input", props), identity);
}

/**
 * Makes a field follow the player's name until it is typed in, so that it does not undo a rename
 * that was made in another tab.
 * @param {HTMLInputElement} input @param {Identity} identity
 */
export function followingName(input, identity) {
  const follow = () => {
    input.defaultValue = identity.name;
    if (!input.isConnected) identity.removeEventListener("change", follow);
  };
  identity.addEventListener("change", follow);
  return input;
}

/** @param {string} href @param {string} label */
function menuLink(href, label) {
  return h("a", { href }, label, icon("forward"));
}
