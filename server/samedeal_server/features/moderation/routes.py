"""The routes of the moderators' console, of an organiser's strikes and of a player's messages."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_input import clean_code, clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.features.audit.queries import Act
from samedeal_server.features.moderation import case_queries, club_queries, message_queries, views
from samedeal_server.features.moderation.actions import take_action, undo_action
from samedeal_server.features.moderation.limits import (
    ACTIONS_PER_MODERATOR,
    MAX_REASON_LENGTH,
    STRIKES_PER_ORGANISER,
)
from samedeal_server.features.moderation.log_queries import log_page
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER
from samedeal_server.features.reports.rules import clean_reason
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.web.endpoints import Call, Done, Routes
from samedeal_server.web.paging import Limit, NewestQuery

routes = Routes("moderation")


class QueueQuery(Struct):
    limit: Limit = 50
    offset: Annotated[int, Meta(ge=0, le=10_000)] = 0


class CaseQuery(Struct):
    key: str


class CaseSearch(Struct):
    text: str


class LogQuery(NewestQuery):
    player: str | None = None


class NewAction(Struct):
    case: str
    """Is the `key` of a case."""
    action: views.CaseAction
    version: int | None = None
    """With the case's `version`, the action is refused if anyone has acted on it since."""
    name: str | None = None
    """Without it, `rename` gives a neutral name."""
    reason: str | None = None


class NewUndo(Struct):
    reason: str | None = None


class StrikesQuery(Struct):
    event: str | None = None
    tournament: str | None = None


class NewClubStrike(Struct):
    code: str
    player: str
    reason: str | None = None


@routes.get("/api/moderation/queue")
async def show_queue(call: Call, moderator: Player, query: QueueQuery) -> views.CaseQueue:
    """Lists what has been reported, and then the results that await a decision."""
    read = call.database.read
    return await read(case_queries.open_cases, moderator.id, query.limit, query.offset)


@routes.get("/api/moderation/reports")
async def list_reports(call: Call, moderator: Player, query: QueueQuery) -> views.ReportedCases:
    """Lists what has open reports, the most reported first. Reports of one thing are one item."""
    read = call.database.read
    found = await read(case_queries.reported_cases, moderator.id, query.limit, query.offset)
    return views.ReportedCases(found.total, found.cases)


@routes.get("/api/moderation/cases")
async def show_case(call: Call, moderator: Player, query: CaseQuery) -> views.Case:
    """Returns one case as it is now, even if it has left the queue."""
    return await call.database.read(case_queries.case_with_key, moderator.id, query.key)


@routes.get("/api/moderation/search")
async def search_cases(call: Call, moderator: Player, query: CaseSearch) -> views.FoundCases:
    """Finds players by name, and a player, a race's results, a club or a tournament by link."""
    found = await call.database.read(case_queries.search_cases, moderator.id, query.text)
    return views.FoundCases(found)


@routes.post("/api/moderation/actions", 201)
async def act_on_case(
    call: Call, moderator: Player, body: NewAction, hooks: Hooks, inbox: Inbox
) -> views.LogLine:
    """Renames, bans, unbans, strikes, releases or dismisses, and returns the line of the log."""
    kind, subject_id = case_queries.parsed_key(body.case)
    if body.name is not None and body.action != "rename":
        raise ApiError("bad_request", "only `rename` takes a `name`")
    act, name = _act(call, moderator, body.reason), (body.name or "").strip() or None
    line = await call.database.write(
        take_action, hooks, act, body.action, kind, subject_id, name=name, version=body.version
    )
    await inbox.deliver()
    return line


@routes.get("/api/moderation/log")
async def show_log(call: Call, moderator: Player, query: LogQuery) -> views.LogPage:
    """Lists who did what and why, newest first. With `player`, it is what they did or met."""
    player_id = query.player and clean_id(query.player)
    return await call.database.read(log_page, moderator.id, query.limit, query.before, player_id)


@routes.post("/api/moderation/log/{number}/undo", 201)
async def undo_line(
    call: Call, moderator: Player, number: str, body: NewUndo, hooks: Hooks, inbox: Inbox
) -> views.LogLine:
    """Undoes the action of a line, and returns the line that says so."""
    act = _act(call, moderator, body.reason)
    line = await call.database.write(undo_action, hooks, act, _line_id(number))
    await inbox.deliver()
    return line


@routes.get("/api/clubs/{id}/strikes")
async def list_club_strikes(
    call: Call, player: Player, id: str, query: StrikesQuery
) -> views.ClubStrikes:
    """Lists the results that the club's organiser has struck, newest first, for any member."""
    within = (typed and clean_id(typed) for typed in (query.event, query.tournament))
    found = await call.database.read(club_queries.strikes_of, id, player.id, *within)
    return views.ClubStrikes(found)


@routes.post("/api/clubs/{id}/strikes", 201)
async def strike_in_club(
    call: Call, player: Player, id: str, body: NewClubStrike, inbox: Inbox
) -> views.ClubStrike:
    """Takes a result out of the table of one of the club's events or tournaments."""
    act = _act(call, player, body.reason, as_organiser=True)
    code, player_id = clean_code(body.code), clean_id(body.player)
    strike = await call.database.write(club_queries.strike_in_club, act, id, code, player_id)
    await inbox.deliver()
    return strike


@routes.add("DELETE", "/api/clubs/{id}/strikes/{code}/{entrant}")
async def undo_strike_in_club(
    call: Call, player: Player, id: str, code: str, entrant: str, inbox: Inbox
) -> Done:
    """Undoes the club's strike of a result."""
    act = _act(call, player, None, as_organiser=True)
    await call.database.write(club_queries.undo_in_club, act, id, code, entrant)
    await inbox.deliver()
    return Done()


@routes.get("/api/me/messages")
async def list_messages(call: Call, player: Player) -> views.DecisionMessages:
    """Lists the decisions about the caller that they have not yet read, oldest first."""
    unread = await call.database.quick_read(message_queries.unread_messages, player.id)
    return views.DecisionMessages(unread)


@routes.add("DELETE", "/api/me/messages/{number}")
async def delete_message(call: Call, player: Player, number: str, inbox: Inbox) -> Done:
    """Removes a message that the caller has read."""
    call.limits.charge((CHANGES_PER_PLAYER, player.id))
    await call.database.write(message_queries.remove_message, player.id, _line_id(number))
    await inbox.deliver()
    return Done()


def _act(call: Call, actor: Player, reason: str | None, *, as_organiser: bool = False) -> Act:
    act = Act(actor.id, call.now(), clean_reason(reason, MAX_REASON_LENGTH), as_organiser)
    call.limits.charge((STRIKES_PER_ORGANISER if as_organiser else ACTIONS_PER_MODERATOR, actor.id))
    return act


def _line_id(typed: str) -> int:
    if typed.isdecimal() and len(typed) < 19:
        return int(typed)
    raise ApiError("not_found", f"nothing has the number {typed[:32]!r}")
