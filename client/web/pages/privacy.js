/** This page says what is stored about a player, and for how long. The server gives the figures. */

import { get } from "../app/api.js";
import { h } from "../ui/dom.js";
import { banner, linkButton, note, panel } from "../ui/layout.js";
import { nameText } from "../ui/people.js";

/** @import { Retention } from "../types.js" */

/** @typedef {[subject: string, what: string, howLong: string]} Fact */

/** @param {import("../app/app.js").App} app */
export async function render({ identity }) {
  const kept = await get("privacy");
  const { site } = identity;
  const title = "What is stored about you";
  const readers = site.private ? "Everyone who is admitted to this site" : "Anyone";
  const lead =
    "This site asks for no e-mail address, shows no adverts and loads nothing from other sites.";
  const content = h(
    "div",
    { class: "page narrow" },
    banner(nameText(site.name), title, h("p", {}, lead)),
    panel(
      "Your choices",
      h(
        "p",
        {},
        "You can export your data, or delete your guest or account, at any time, unless you are banned. The export leaves out passwords and other secrets, the moves of games that are unfinished or on a deal still secret, others’ follows, blocks and reports, and what only moderators see.",
      ),
      h(
        "div",
        { class: "row" },
        linkButton("account", "Export or delete my data", "primary"),
        site.privacy_url && linkButton(site.privacy_url, "Privacy policy"),
        site.contact_url && linkButton(site.contact_url, "Contact"),
      ),
    ),
    panel(
      "As a player",
      note(
        `${readers} can see your name, results, ratings and replays, and whether you are online unless you hide that. A club’s events and tournaments are for its members, and so are its leaderboards unless its organiser opens them.`,
      ),
      factList(playerFacts(kept)),
    ),
    panel("For fair play and moderation", factList(moderationFacts(kept))),
    panel("Elsewhere", factList(otherFacts(kept))),
  );
  return { title, content };
}

/** @param {Retention} kept @returns {Fact[]} */
function playerFacts(kept) {
  return [
    [
      "Your name and sign-in",
      "Your name, when you came and were last seen, any invitation that you used or made, and hashes of your password, recovery code and sign-ins.",
      `Until you delete your data, after which the dates and any invitations that you made stay without your name. A guest who has never played or joined anything goes after ${days(kept.unused_guest_days)} away.`,
    ],
    [
      "Your games",
      "Every move with its time, and your results, ratings, duels and places in tournaments.",
      "For good. Once you delete your data, they stay under “Deleted player”, so that others’ results stay whole.",
    ],
    [
      "Clubs and people",
      "Your clubs, any that you were removed from, whom you follow or block, and your stream overlays.",
      "Until you remove them, or delete your data.",
    ],
  ];
}

/** @param {Retention} kept @returns {(Fact | null)[]} */
function moderationFacts(kept) {
  return [
    kept.mark_days === null
      ? null
      : [
          "Where you play from",
          "Keyed hashes of your network address and your browser, when you enter a daily or an event. They help to find one person who plays a deal twice.",
          `${days(kept.mark_days)}. They are never in a backup.`,
        ],
    [
      "Evidence about results",
      "Any signs that a result came from a program or from a second look at the deal. Only moderators see them.",
      "Until you delete your data, or for as long as a moderator has yet to decide on them.",
    ],
    [
      "Reports",
      "Reports by you and about you, with their reasons. Only moderators see who made one.",
      `${days(kept.report_days)}.`,
    ],
    [
      "Decisions",
      "A log of what moderators and organisers did, to whom and why.",
      `${days(kept.audit_days)}. A ban, a strike, a ruling in a tournament and a name that was taken away stay until they are undone.`,
    ],
  ];
}

/** @param {Retention} kept @returns {Fact[]} */
function otherFacts(kept) {
  const regular =
    kept.backup_days === null
      ? "This server makes no regular ones."
      : `The regular ones go back about ${days(kept.backup_days)}.`;
  const marker = kept.mark_days ? ` The second lasts ${days(kept.mark_days)}.` : "";
  return [
    [
      "In your browser",
      `A cookie that signs you in${kept.mark_days ? ", and one that tells browsers apart for fair play" : ""}. Your settings and unsent moves are in its own storage.`,
      `The sign-in lasts until you sign out, or ${days(kept.cookie_days)} after your last visit.${marker}`,
    ],
    [
      "Backups",
      "Copies of the database, in which what you have since deleted remains.",
      `${regular} Whoever runs this site may keep others for as long as they like, such as one from before an upgrade.`,
    ],
    [
      "Logs",
      "The server does not log visits. It logs faults, and a network address that reaches a limit or acts as an unknown proxy. A proxy in front of it may log more.",
      "As long as whoever runs this site keeps them.",
    ],
  ];
}

/** @param {(Fact | null)[]} facts */
function factList(facts) {
  const entries = facts
    .filter((fact) => fact !== null)
    .map(([subject, what, howLong]) =>
      h(
        "div",
        {},
        h("dt", {}, subject),
        h("dd", {}, what),
        h("dd", { class: "muted" }, h("b", {}, "Kept: "), howLong),
      ),
    );
  return h("dl", { class: "stored-facts stack" }, entries);
}

/** @param {number} count */
function days(count) {
  return count === 1 ? "1 day" : `${count} days`;
}
