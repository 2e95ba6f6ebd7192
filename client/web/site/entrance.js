/** This page stands in for every other until a visitor to a private site is admitted. */

import { probe, send, withQuery } from "../app/api.js";
import { prefer, preference } from "../app/preferences.js";
import { nameInput } from "../app/profile.js";
import { field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { banner, note } from "../ui/layout.js";
import { nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */

const WANTED_FOR_MS = 24 * 3600_000;

/** This is kept while its holder signs in, since a link's query would put it in a proxy's log. */
let heldInvitation = "";

/**
 * @param {App} app
 * @param {string | null} invitation It is null in place of another page, and may be empty.
 * @returns {Promise<import("../app/router.js").Page | null>}
 */
export async function entrancePage({ identity }, invitation) {
  const here = location.href.slice(document.baseURI.length);
  const isInPlace = invitation === null;
  heldInvitation = invitation || heldInvitation;
  // The app starts afresh, as it has asked for nothing and opened no socket so far.
  const goIn = () => {
    const wanted = takeWantedPage();
    if (!isInPlace) history.replaceState(null, "", new URL(wanted, document.baseURI));
    location.reload();
    return null;
  };
  const { site } = await probe("session", { renew: false });
  if (site.admitted && (site.private || isInPlace)) return goIn();
  if (isInPlace && here) prefer("wantedPage", `${Date.now()} ${here}`);

  const { player } = identity;
  const name = nameInput(identity);
  const code = h("input", {
    value: heldInvitation,
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const enter = async () => {
    if (identity.player) await send("POST", "me/admission", {}, { invitation: code.value });
    else await identity.authenticate({ name: name.value, invitation: code.value });
    goIn();
  };
  const title = heldInvitation ? "You are invited" : "By invitation only";
  const lead = heldInvitation
    ? "Race the others here at solitaire, on the same deal."
    : "Open the link in your invitation, or paste it here. Whoever runs this site can give you one.";
  const signIn = withQuery("sign-in", { next: isInPlace ? here.split("#")[0] || null : "invite" });
  const content = h(
    "div",
    { class: "page narrow" },
    banner(nameText(site.name), title, h("p", {}, lead)),
    h(
      "div",
      { class: "panel stack" },
      form(
        { class: "stack" },
        enter,
        !player && field("Your name", name),
        field("Invitation", code),
        h("button", { class: "primary" }, "Enter"),
      ),
      player
        ? note(
            "You enter as ",
            nameText(player.name),
            ", with all your results. You can also ",
            h("a", { href: "account" }, "export or delete your data"),
            ", or ",
            h("a", { href: signIn }, "sign in as someone else"),
            ".",
          )
        : note(
            "Played here before? ",
            h("a", { href: signIn }, "Sign in"),
            ", or ",
            h("a", { href: "transfer" }, "move from another browser"),
            ".",
          ),
    ),
  );
  return { title, content };
}

/** Returns the page that this browser was lately kept from, or else the home page. */
function takeWantedPage() {
  const [since, page] = preference("wantedPage").split(" ");
  prefer("wantedPage", "");
  return `./${Date.now() - Number(since) < WANTED_FOR_MS ? page : ""}`;
}
