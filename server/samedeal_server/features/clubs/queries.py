"""Creates, finds, changes and deletes clubs."""

import secrets
from datetime import datetime
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, insert, select, update

from samedeal_input import clean_code
from samedeal_server.common.codes import new_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import clubs, members
from samedeal_server.db.tables.players import players
from samedeal_server.features.clubs.member_queries import (
    Role,
    add_member,
    admit,
    club_row,
    count_members,
    delete_locked_club,
    joined_club,
    organised_club,
    role_in,
)
from samedeal_server.features.players.name_queries import IS_CLAIMED

_INVITATION_LENGTH: Final = 12


class ClubSummary(Struct):
    id: str
    name: str
    size: int
    role: Role | None


class Member(Struct):
    player: str
    name: str
    claimed: bool
    since: datetime
    bot_account: bool


class Club(ClubSummary):
    organiser: str
    approval: bool
    public_boards: bool
    """Lets anyone who has the club's id read its boards of the dailies."""
    invitation: str | None
    members: list[Member]
    pending: list[Member]


class ClubChange(Struct):
    """A change to a club. A field that is left out stays as it is."""

    name: str | None = None
    approval: bool | None = None
    organiser: str | None = None
    public_boards: bool | None = None


def add_club(connection: Connection, name: str, by: str, now: datetime, *, approval: bool) -> Club:
    club_id = secrets.token_hex(8)
    row = {"id": club_id, "name": name, "organiser_id": by, "approval": approval, "created_at": now}
    connection.execute(insert(clubs).values(**row, invitation=new_code(_INVITATION_LENGTH)))
    add_member(connection, club_id, by, now, admitted=True)
    return club_for(connection, club_id, by)


def club_for(connection: Connection, club_id: str, viewer: str) -> Club:
    club = joined_club(connection, club_id, viewer)
    rows = connection.execute(
        select(members, *players.c["name", "bot_account"], IS_CLAIMED)
        .join(players)
        .where(members.c.club_id == club_id)
        .order_by(members.c.since, members.c.player_id)
    ).all()
    admitted, pending = (
        [
            Member(r.player_id, r.name, r.claimed, r.since, r.bot_account)
            for r in rows
            if r.admitted == wanted
        ]
        for wanted in (True, False)
    )
    organises = viewer == club.organiser_id
    return Club(
        **asdict(_summary(connection, club, viewer)),
        organiser=club.organiser_id,
        approval=club.approval,
        public_boards=club.public_boards,
        invitation=club.invitation if organises else None,
        members=admitted,
        pending=pending if organises else [],
    )


def check_boards_visible(connection: Connection, club_id: str, viewer: str | None) -> None:
    if connection.scalar(select(clubs.c.public_boards).filter_by(id=club_id)):
        return
    if viewer is None:
        raise ApiError(
            "unauthorized", "only a club's members see boards that it has not made public"
        )
    joined_club(connection, club_id, viewer)


def clubs_of(connection: Connection, player_id: str) -> list[ClubSummary]:
    own = connection.execute(select(clubs).join(members).where(members.c.player_id == player_id))
    by_name = sorted(own, key=lambda club: (club.name.casefold(), club.id))
    return [_summary(connection, club, player_id) for club in by_name]


def invited_to(connection: Connection, invitation: str, viewer: str | None) -> ClubSummary:
    club = connection.execute(select(clubs).filter_by(invitation=clean_code(invitation))).first()
    if club is None:
        raise ApiError("not_found", "that invitation is wrong, or has been replaced")
    return _summary(connection, club, viewer)


def join(connection: Connection, invitation: str, player_id: str, now: datetime) -> ClubSummary:
    club = club_row(connection, invited_to(connection, invitation, None).id, lock=True)
    role = role_in(connection, club, player_id)
    if role is None:
        add_member(connection, club.id, player_id, now, admitted=not club.approval)
    elif role == "pending" and not club.approval:
        admit(connection, club.id, club.organiser_id, player_id, now)
    return _summary(connection, club, player_id)


def change_club(connection: Connection, club_id: str, by: str, change: ClubChange) -> Club:
    club = organised_club(connection, club_id, by)
    organiser = by if change.organiser is None else change.organiser
    if role_in(connection, club, organiser) not in ("member", "organiser"):
        raise ApiError("not_found", "the new organiser must be a member of the club")
    approval = club.approval if change.approval is None else change.approval
    values = {"name": change.name or club.name, "approval": approval, "organiser_id": organiser}
    if change.public_boards is not None:
        values["public_boards"] = change.public_boards
    connection.execute(update(clubs).filter_by(id=club_id).values(values))
    return club_for(connection, club_id, by)


def replace_invitation(connection: Connection, club_id: str, by: str) -> Club:
    organised_club(connection, club_id, by)
    invitation = new_code(_INVITATION_LENGTH)
    connection.execute(update(clubs).filter_by(id=club_id).values(invitation=invitation))
    return club_for(connection, club_id, by)


def delete_club(connection: Connection, club_id: str, by: str, now: datetime) -> None:
    """Deletes the club. The deals of its events stay sealed until those would have closed."""
    delete_locked_club(connection, organised_club(connection, club_id, by), now)


def _summary(connection: Connection, club: Row[Any], viewer: str | None) -> ClubSummary:
    size = count_members(connection, club_id=club.id, admitted=True)
    return ClubSummary(club.id, club.name, size, role_in(connection, club, viewer))
