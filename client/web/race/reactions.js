/** This module sends and shows reactions, and the host's announcements. */

import { send } from "../app/api.js";
import { isOn, prefer } from "../app/preferences.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, setText } from "../ui/dom.js";
import { labelledName } from "../ui/people.js";

/** @import { Announcement, NewReaction, Reaction } from "../types.js" */
/** @import { Room, Component } from "./room.js" */

/** @type {Record<NewReaction["reaction"], [emoji: string, words: string]>} */
const PRESETS = {
  hello: ["👋", "Hello"],
  good_luck: ["🍀", "Good luck"],
  wow: ["😮", "Wow"],
  oops: ["😅", "Oops"],
  well_played: ["👏", "Well played"],
  good_game: ["🤝", "Good game"],
};
const PRESET_IDS = /** @type {NewReaction["reaction"][]} */ (Object.keys(PRESETS));

const MAX_ANNOUNCEMENT = 100;
const MAX_SHOWN = 4;
const REACTION_MS = 5000;
/** At the table an announcement covers the progress bars, so it goes sooner there. */
const ANNOUNCEMENT_MS = { table: 8000, page: 60_000 };

/** Shows the presets and what others send, in one row. @type {Component} */
export function reactionBar(room, signal) {
  if (!room.kind.reactions) return h("div", { hidden: true });
  const presets = presetButtons(room);
  const announce = button("Announce", () => openAnnouncing(room), { class: "small" });
  const feed = reactionFeed(room, signal, "page");
  const mute = muteButton(() => update());
  function update() {
    presets.hidden = !isOn("reactions") || room.session.removed;
    announce.hidden = !isOn("reactions") || !mayAnnounce(room);
    if (!isOn("reactions")) feed.replaceChildren();
    setText(mute, muteLabel());
  }
  room.follow(signal, update);
  // The settings dialog has the same switch.
  addEventListener("change", update, { signal });
  const buttons = h("div", { class: "row" }, announce, mute);
  return h("div", { class: "reaction-bar" }, presets, feed, buttons);
}

/** Offers the same at the table, which has no room for a row. @param {Room} room */
export function openReactions(room) {
  const close = () => dialog.close();
  const announce = () => {
    close();
    openAnnouncing(room);
  };
  const isHeard = isOn("reactions");
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(
    "React",
    isHeard ? presetButtons(room, close) : h("p", {}, "Reactions and announcements are muted."),
    h(
      "div",
      { class: "row end" },
      isHeard && mayAnnounce(room) && button("Announce", announce, { class: "small" }),
      muteButton(close),
    ),
  );
}

/**
 * Shows each player's latest reaction for a few seconds, newest first, after any announcement.
 * @param {Room} room @param {AbortSignal} signal @param {keyof typeof ANNOUNCEMENT_MS} place
 */
export function reactionFeed({ session }, signal, place) {
  const feed = h("div", { class: "reaction-feed", role: "log", "aria-label": "Reactions" });
  /** @param {Event} event */
  const show = (event) => {
    const message = /** @type {CustomEvent<Reaction | Announcement>} */ (event).detail;
    const item = isOn("reactions") && itemFor(message);
    if (!item) return;
    const isReaction = message.type === "reaction";
    item.dataset.key = isReaction ? message.player : "announcement";
    for (const old of feed.querySelectorAll("p"))
      if (old.dataset.key === item.dataset.key) old.remove();
    feed.prepend(item);
    feed.querySelectorAll(".reaction")[MAX_SHOWN]?.remove();
    setTimeout(() => item.remove(), isReaction ? REACTION_MS : ANNOUNCEMENT_MS[place]);
  };
  session.addEventListener("said", show, { signal });
  return feed;
}

/** @param {Reaction | Announcement} message */
function itemFor(message) {
  if (message.type === "announcement")
    return h("p", { class: "announcement" }, h("b", {}, "Host: "), h("bdi", {}, message.text));
  const id = PRESET_IDS.find((each) => each === message.reaction);
  return id && h("p", { class: "reaction" }, labelledName(message), " ", presetLabel(id));
}

/** @param {NewReaction["reaction"]} id */
function presetLabel(id) {
  const [emoji, words] = PRESETS[id];
  return [h("span", { "aria-hidden": "true" }, emoji), " ", h("b", {}, words)];
}

/** @param {Room} room @param {() => void} [onChosen] */
function presetButtons({ app, race: { code } }, onChosen) {
  const buttons = PRESET_IDS.map((reaction) => {
    const react = async () => {
      onChosen?.();
      await app.identity.signIn();
      await send("POST", "races/{code}/reactions", { code }, { reaction });
    };
    return button(presetLabel(reaction), react, { title: PRESETS[reaction][1] });
  });
  return h("div", { class: "reaction-presets", role: "group", "aria-label": "React" }, buttons);
}

const muteLabel = () => (isOn("reactions") ? "Mute" : "Unmute reactions");

/** @param {() => void} onSwitched */
function muteButton(onSwitched) {
  const toggle = () => {
    prefer("reactions", isOn("reactions") ? "off" : "on");
    onSwitched();
  };
  return button(muteLabel(), toggle, { class: "small" });
}

/** @param {Room} room */
const mayAnnounce = ({ hosting, kind }) => hosting && kind.hosted;

/** @param {Room} room */
function openAnnouncing({ race: { code } }) {
  const input = h("input", { required: true, autofocus: true, autocomplete: "off", dir: "auto" });
  const submit = async () => {
    await send("POST", "races/{code}/announcements", { code }, { text: input.value });
    dialog.close();
  };
  const label = `Everyone in this race sees it. At most ${MAX_ANNOUNCEMENT} characters.`;
  const announce = h("div", { class: "row end" }, h("button", { class: "primary" }, "Announce"));
  const fields = form({ class: "stack" }, submit, field(label, input), announce);
  const dialog = openDialog("Announcement", fields);
}
