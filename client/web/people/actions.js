/** These buttons follow, block and challenge a player. */

import { send } from "../app/api.js";
import { firstToField } from "../match/fields.js";
import { button, field, form, select } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/layout.js";
import { spokenName } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Person } from "../types.js" */
/** @typedef {(person: Person) => unknown} Changed */

/** @param {App} app @param {Person} person @param {Changed} changed */
export function followButton(app, { id, following }, changed) {
  return button(following ? "Unfollow" : "Follow", async () => {
    await app.identity.signIn();
    await changed(await send(following ? "DELETE" : "PUT", "me/following/{id}", { id }));
  });
}

/** @param {App} app @param {Person} person @param {Changed} changed */
export function blockButton(app, person, changed) {
  const { id, blocked } = person;
  const question = {
    title: `Block ${spokenName(person)}?`,
    text: "You get no challenges or reactions from them, and quick match never pairs you two.",
    yes: "Block",
    no: "Cancel",
  };
  const toggle = async () => {
    if (!blocked && !(await confirmed(question))) return;
    await app.identity.signIn();
    await changed(await send(blocked ? "DELETE" : "PUT", "me/blocks/{id}", { id }));
  };
  return button(blocked ? "Unblock" : "Block", toggle, { class: !blocked && "link" });
}

/** @param {App} app @param {Person} person */
export function challengeButton(app, person) {
  const props = { class: person.online && "primary" };
  return button("Challenge", () => openChallenge(app, person), props);
}

/** @param {App} app @param {Person} person */
function openChallenge(app, person) {
  const { id, online, bot_account } = person;
  const game = select(
    app.games.map((each) => [each.id, each.name]),
    app.game().id,
  );
  const firstTo = firstToField();
  const challenge = async () => {
    await app.identity.signIn();
    const request = { player: id, game: game.value, first_to: firstTo.read() };
    const { code } = await send("POST", "duels", {}, request);
    await app.router.go(`r/${code}`, { intent: "ready" });
  };
  const fields = [
    h("div", { class: "row fields" }, field("Game", game), firstTo.field),
    note(
      online ? "It reaches them at once. " : "It waits on their home page. ",
      "You can leave the lobby, and are called back when they accept.",
      bot_account && " A race with a bot is unranked.",
    ),
    h("button", { class: "primary" }, "Send the challenge"),
  ];
  openDialog(`Challenge ${spokenName(person)}`, form({ class: "stack" }, challenge, fields));
}
