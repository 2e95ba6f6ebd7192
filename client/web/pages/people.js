/** This page finds players by name, and lists those whom the viewer follows and blocks. */

import { get, send } from "../app/api.js";
import { blockButton, challengeButton, followButton } from "../people/actions.js";
import { personRow } from "../people/rows.js";
import { checkField } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { banner, note, panel } from "../ui/layout.js";
import { keyedRows } from "../ui/live-list.js";
import { disambiguated } from "../ui/people.js";
import { messageOf, toast } from "../ui/toast.js";

/** @import { App } from "../app/app.js" */
/** @import { Person } from "../types.js" */

const TYPING_PAUSE_MS = 300;
const NOBODY = { players: [] };

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { signal }) {
  /** @param {Person} person */
  const changed = (person) => {
    search.update(person);
    return load();
  };
  const search = searchForm(app, changed, signal);
  const following = personList(app, changed);
  const blocks = personList(app, changed);
  const nobody = note("You follow nobody yet. Search above, or open a rival’s page from a result.");
  const blocked = panel("Blocked", blocks.element);
  async function load() {
    const [followed, { players }] = app.identity.id
      ? await Promise.all([get("me/following"), get("me/blocks")])
      : [NOBODY, NOBODY];
    following.show(followed.players);
    nobody.hidden = followed.players.length > 0;
    blocks.show(players);
    blocked.hidden = players.length === 0;
  }
  const [privacy] = await Promise.all([privacyPanel(app), load()]);
  app.updates.follow("friends", load, signal);
  const content = h(
    "div",
    { class: "page narrow" },
    banner("Follow and challenge", "People", search.element),
    panel("Following", nobody, following.element),
    blocked,
    privacy,
  );
  return { title: "People", content };
}

/** @param {App} app @param {(person: Person) => unknown} changed */
function personList(app, changed) {
  const element = h("ul", { class: "rows" });
  /** @param {Person} person */
  const actions = (person) => {
    if (person.id === app.identity.id) return [h("span", { class: "tag" }, "you")];
    if (person.blocked) return [blockButton(app, person, changed)];
    return [followButton(app, person, changed), challengeButton(app, person)];
  };
  const showRows = keyedRows(
    element,
    (/** @type {Person} */ { id }) => id,
    (person) => personRow(person, ...actions(person)),
  );
  /** @param {Person[]} people */
  const show = (people) => showRows(disambiguated(people.map((p) => ({ ...p, player: p.id }))));
  return { element, show };
}

/** @param {App} app @param {(person: Person) => unknown} changed @param {AbortSignal} signal */
function searchForm(app, changed, signal) {
  const input = h("input", {
    type: "search",
    dir: "auto",
    "aria-label": "Find a player",
    placeholder: "A player’s name, or a link to their page",
    autocomplete: "off",
  });
  const status = h("p", { class: "muted", role: "status" });
  const list = personList(app, changed);
  /** @type {Person[]} */
  let found = [];
  let timer = 0;
  /** @param {Person[]} people @param {string} text */
  const show = (people, text) => {
    found = people;
    list.show(people);
    setText(status, text);
  };
  const search = async () => {
    clearTimeout(timer);
    const name = input.value.trim();
    const isCurrent = () => name === input.value.trim();
    if (!name) return show([], "");
    try {
      const { players } = await get("players", { name });
      const text = players.length ? counted(players.length, "player") : "No name begins like that.";
      if (isCurrent()) show(players, text);
    } catch (error) {
      if (isCurrent()) show([], messageOf(error));
    }
  };
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && search());
  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    element: h("div", { class: "stack search", role: "search" }, input, status, list.element),
    /** @param {Person} person */
    update(person) {
      found = found.map((each) => (each.id === person.id ? person : each));
      list.show(found);
    },
  };
}

/** @param {App} app */
async function privacyPanel(app) {
  const { hidden } = app.identity.id ? await get("me/presence") : { hidden: false };
  const box = h("input", { type: "checkbox", checked: hidden });
  box.addEventListener("change", async () => {
    const wanted = box.checked;
    try {
      await app.identity.signIn();
      await send("PUT", "me/presence", {}, { hidden: wanted });
    } catch (error) {
      box.checked = !wanted;
      toast(messageOf(error));
    }
  });
  return panel(
    "Privacy",
    checkField("Hide that I am online", box),
    note(
      "You then look offline, and wait in a queue without your name. Challenges still reach you.",
    ),
  );
}
