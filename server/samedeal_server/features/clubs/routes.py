"""Routes for clubs, their members and their leaderboards."""

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from samedeal_engine.rules import Rules
from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.clubs import member_queries, queries, removal_queries
from samedeal_server.features.clubs.limits import (
    CLUB_CHANGES_PER_PLAYER,
    CLUBS_PER_ADDRESS,
    CLUBS_PER_PLAYER,
    INVITATIONS_PER_ADDRESS,
)
from samedeal_server.features.clubs.member_queries import Handover, member_ids
from samedeal_server.features.clubs.queries import Club, ClubChange, ClubSummary
from samedeal_server.features.clubs.removal_queries import ClubRemoval
from samedeal_server.features.leaderboards.queries import DayBoard, PeriodBoard
from samedeal_server.features.leaderboards.routes import (
    BoardQuery,
    read_day_board,
    read_period_board,
)
from samedeal_server.features.leaderboards.rules import OVERALL
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.service import screen_title
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.web.endpoints import Call, Done, Routes

routes = Routes("clubs")

MAX_TITLE_LENGTH: Final = 60


class NewClub(Struct):
    name: str
    approval: bool = True


class ClubList(Struct):
    clubs: list[ClubSummary]


class RemovalList(Struct):
    removals: list[ClubRemoval]


class HandoverList(Struct):
    clubs: list[Handover]


class Invitation(Struct):
    invitation: str


@routes.post("/api/clubs", 201)
async def create_club(call: Call, player: Player, body: NewClub) -> Club:
    """Creates a club, with the caller as its organiser."""
    name = clean_name(body.name, MAX_TITLE_LENGTH)
    call.limits.charge((CLUBS_PER_PLAYER, player.id), (CLUBS_PER_ADDRESS, call.address))
    await screen_title(call, name, player)
    return await call.database.write(
        queries.add_club, name, player.id, call.now(), approval=body.approval
    )


@routes.get("/api/clubs")
async def list_clubs(call: Call, player: Player) -> ClubList:
    """Lists the clubs that the caller is in or is waiting to join."""
    return ClubList(await call.database.read(queries.clubs_of, player.id))


@routes.get("/api/clubs/{id}")
async def show_club(call: Call, player: Player, id: str) -> Club:
    """Returns a club. Only its members may see it."""
    return await call.database.read(queries.club_for, id, player.id)


@routes.add("PATCH", "/api/clubs/{id}")
async def change_club(call: Call, player: Player, id: str, body: ClubChange) -> Club:
    """Renames a club, turns approval or public boards on or off, or hands it to another member."""
    if body.name is not None:
        body = replace(body, name=clean_name(body.name, MAX_TITLE_LENGTH))
    if body.organiser is not None:
        body = replace(body, organiser=clean_id(body.organiser))
        if not body.organiser:
            raise ApiError("bad_request", "'organiser' must be a member's id")
    charge_for_change(call, player)
    if body.name is not None and body.name != (await show_club(call, player, id)).name:
        await screen_title(call, body.name, player)
    return await call.database.write(queries.change_club, id, player.id, body)


@routes.add("DELETE", "/api/clubs/{id}")
async def delete_club(call: Call, player: Player, id: str, inbox: Inbox) -> Done:
    """Deletes a club and its events. Players keep their own results."""
    charge_for_change(call, player)
    await call.database.write(queries.delete_club, id, player.id, call.now())
    await inbox.deliver()
    return Done()


@routes.post("/api/clubs/{id}/invitation")
async def replace_invitation(call: Call, player: Player, id: str) -> Club:
    """Makes a new invitation, and revokes the old one."""
    charge_for_change(call, player)
    return await call.database.write(queries.replace_invitation, id, player.id)


@routes.get("/api/invitations/{code}")
async def show_invitation(call: Call, viewer: Player | None, code: str) -> ClubSummary:
    """Returns the club that an invitation is for."""
    call.limits.charge((INVITATIONS_PER_ADDRESS, call.address))
    return await call.database.read(queries.invited_to, code, viewer.id if viewer else None)


@routes.post("/api/memberships")
async def join_club(call: Call, player: Player, body: Invitation) -> ClubSummary:
    """Uses an invitation, as a code or a link. The organiser may still have to admit the caller."""
    call.limits.charge((INVITATIONS_PER_ADDRESS, call.address))
    return await call.database.write(queries.join, body.invitation, player.id, call.now())


@routes.add("PUT", "/api/clubs/{id}/members/{member}")
async def admit_member(call: Call, player: Player, id: str, member: str) -> Club:
    """Admits someone who has used the invitation."""
    charge_for_change(call, player)
    await call.database.write(member_queries.admit, id, player.id, member, call.now())
    return await show_club(call, player, id)


@routes.add("DELETE", "/api/clubs/{id}/members/{member}")
async def remove_member(call: Call, player: Player, id: str, member: str, inbox: Inbox) -> Done:
    """Removes a member or declines a request to join. Only the organiser may remove others."""
    now = call.now()
    charge_for_change(call, player)
    await call.database.write(member_queries.remove_member, id, player.id, member, now)
    await inbox.deliver()
    return Done()


@routes.get("/api/me/club-removals")
async def list_removals(call: Call, player: Player) -> RemovalList:
    """Lists the clubs that declined or removed the caller, or were deleted, newest first."""
    return RemovalList(await call.database.read(removal_queries.removals_of, player.id))


@routes.add("DELETE", "/api/me/club-removals/{id}")
async def dismiss_removal(call: Call, player: Player, id: str) -> Done:
    """Takes one club off the caller's list of removals."""
    charge_for_change(call, player)
    await call.database.write(removal_queries.forget_removal, id, player.id)
    return Done()


@routes.get("/api/me/club-handovers")
async def list_handovers(call: Call, player: Player) -> HandoverList:
    """Lists who would get each club that the caller organises, if they deleted their account."""
    return HandoverList(await call.database.read(member_queries.handovers, player.id))


@routes.get("/api/clubs/{id}/daily/{game}/leaderboard")
async def show_club_day_board(
    call: Call, viewer: Player | None, id: str, rules: Rules, query: BoardQuery
) -> DayBoard:
    """Returns one day's ranked results among a club's members."""
    await call.database.read(queries.check_boards_visible, id, viewer.id if viewer else None)
    return await read_day_board(call, viewer, rules, query, member_ids(id))


# This comes before the next route, whose `{game}` would match too.
@routes.get("/api/clubs/{id}/leaderboards/overall/{period}")
async def show_club_overall_board(
    call: Call, viewer: Player | None, id: str, period: str, query: BoardQuery
) -> PeriodBoard:
    """Returns all games' points of a `day`, a `week`, a `month` or `all` time among the members."""
    await call.database.read(queries.check_boards_visible, id, viewer.id if viewer else None)
    return await read_period_board(call, viewer, OVERALL, period, query, member_ids(id))


@routes.get("/api/clubs/{id}/leaderboards/{game}/{period}")
async def show_club_period_board(
    call: Call, viewer: Player | None, id: str, rules: Rules, period: str, query: BoardQuery
) -> PeriodBoard:
    """Returns the points of a `week`, a `month` or `all` time among a club's members."""
    await call.database.read(queries.check_boards_visible, id, viewer.id if viewer else None)
    return await read_period_board(call, viewer, rules.id, period, query, member_ids(id))


def charge_for_change(call: Call, player: Player) -> None:
    call.limits.charge((CLUB_CHANGES_PER_PLAYER, player.id))
