import { get, send, withQuery } from "../app/api.js";
import { Poller } from "../app/poller.js";
import { eventTile } from "../clubs/events.js";
import { invitationPanel, membersPanel } from "../clubs/members.js";
import { openNewEvent } from "../clubs/new-event.js";
import { openClubSettings } from "../clubs/settings.js";
import { leaderboardTable, loadLeaderboard } from "../daily/leaderboard.js";
import { reportButton } from "../moderation/report-button.js";
import { openNewTournament } from "../tournaments/new-tournament.js";
import { tournamentTiles } from "../tournaments/tiles.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { counted, isolated } from "../ui/format.js";
import { banner, linkButton, note, panel } from "../ui/layout.js";
import { nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Club, EventList, Game, Leaderboard } from "../types.js" */

const EVENTS_SHOWN = 20;
const TOURNAMENTS_SHOWN = 20;
const LEAVE = {
  title: "Leave this club?",
  text: "You drop off its boards and unfinished events, and need an invitation to come back.",
  yes: "Leave",
  no: "Stay",
};

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params: { id }, query, signal }) {
  const game = app.game();
  const offset = Number(query.get("offset")) || 0;
  const load = () =>
    Promise.all([
      get("clubs/{id}", { id }),
      get("clubs/{id}/events", { id, offset, limit: EVENTS_SHOWN }),
      loadLeaderboard(game, "day", { limit: 5 }, id),
      get("clubs/{id}/tournaments", { id, limit: TOURNAMENTS_SHOWN }),
    ]);
  const poller = new Poller(app.router, await load(), load, signal);
  const refresh = () => poller.refresh();
  const head = poller.part(
    ([club]) => club,
    (club) => clubBanner(app, club),
  );
  const invitation = poller.part(
    ([{ id, invitation, approval }]) => ({ id, invitation, approval }),
    (club) => club.invitation && invitationPanel(app, club, refresh),
  );
  const events = poller.part(
    ([, events]) => events,
    (events) => eventsPanel(id, events, offset),
  );
  const today = poller.part(
    ([, , board]) => board,
    (board) => todayPanel(game, board),
  );
  const cups = poller.part(
    ([, , , { tournaments }]) => tournaments,
    (all) => all.length > 0 && panel("Tournaments", tournamentTiles(app, all)),
  );
  const members = poller.part(
    ([club]) => club,
    (club) => membersPanel(app, club, refresh),
  );
  const panels = h("div", { class: "columns" }, invitation, members, cups, events, today);
  return {
    title: isolated(poller.data[0].name),
    content: h("div", { class: "page" }, head, panels),
  };
}

/** @param {App} app @param {Club} club */
function clubBanner(app, club) {
  const leave = async () => {
    if (!(await confirmed(LEAVE))) return;
    await send("DELETE", "clubs/{id}/members/{member}", {
      id: club.id,
      member: `${app.identity.id}`,
    });
    await app.router.go("clubs", { replace: true });
  };
  const organises = club.role === "organiser";
  const actions = [
    organises && button("New event", () => openNewEvent(app, club.id), { class: "primary" }),
    organises && button("New tournament", () => openNewTournament(app, club.id)),
    linkButton(`clubs/${club.id}/leaderboards`, "Club boards"),
    organises
      ? button("Club settings", () => openClubSettings(app, club), { class: "link" })
      : button("Leave the club", leave, { class: "link" }),
    !organises && reportButton(app, [], { kind: "club", id: club.id, name: club.name }),
  ];
  const waiting = club.pending.length > 0 ? ` · ${club.pending.length} waiting` : "";
  const boards = club.public_boards ? " · public boards" : "";
  const eyebrow = `Club · ${counted(club.size, "member")}${waiting}${boards}`;
  return banner(eyebrow, nameText(club.name), h("div", { class: "row" }, actions));
}

/** @param {string} id @param {EventList} page @param {number} offset */
function eventsPanel(id, { total, events }, offset) {
  const older = withQuery(`clubs/${id}`, { offset: offset + EVENTS_SHOWN });
  return panel(
    "Events",
    total === 0
      ? note("None yet. An event is a set of fresh deals, played whenever it suits each member.")
      : h("div", { class: "tiles" }, events.map(eventTile)),
    offset + EVENTS_SHOWN < total && h("a", { href: older }, "Older events"),
  );
}

/** @param {Game} game @param {Leaderboard} board */
function todayPanel(game, board) {
  return panel(
    `Today’s ${game.name}`,
    board.total ? leaderboardTable(board, game) : note("No member has played it yet."),
    !board.you && h("a", { href: `daily/${game.id}` }, "Play the daily"),
  );
}
