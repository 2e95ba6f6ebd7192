"""Stores who is in a club, and checks who may do what there."""

from datetime import datetime
from typing import Any, Final, Literal, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, Row, Select, delete, func, insert, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import club_removals, clubs, members
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.features.clubs.dropout_queries import drop_out, reinstate
from samedeal_server.features.clubs.removal_queries import (
    add_removals,
    forget_removal,
    removal_reason,
)
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import AccessChanged, post_notice

Role: TypeAlias = Literal["organiser", "member", "pending"]

MAX_CLUBS: Final = 50
MAX_MEMBERS: Final = 500
MAX_PENDING: Final = 200

_WHY_NOT_A_MEMBER: Final = {
    "declined": "the club's organiser has declined your request to join",
    "removed": "the club's organiser has removed you from the club",
    None: "this is for the club's members; ask for an invitation",
}


class Handover(Struct):
    """What becomes of a club if its organiser deletes their account."""

    id: str
    name: str
    heir: Player | None
    """Is the next organiser. Without one, the club is deleted."""


def member_ids(club_id: str) -> Select[Any]:
    return select(members.c.player_id).filter_by(club_id=club_id, admitted=True)


def role_in(connection: Connection, club: Row[Any], player_id: str | None) -> Role | None:
    if player_id == club.organiser_id:
        return "organiser"
    own = select(members.c.admitted).filter_by(club_id=club.id, player_id=player_id)
    admitted = connection.scalar(own)
    return None if admitted is None else "member" if admitted else "pending"


def club_row(connection: Connection, club_id: str, *, lock: bool = False) -> Row[Any]:
    """Returns the club's row. Changes lock it, so that its counts and organiser cannot change."""
    found = select(clubs).filter_by(id=club_id)
    club = connection.execute(found.with_for_update() if lock else found).first()
    if club is None:
        raise ApiError("not_found", f"there is no club with the id {club_id[:32]!r}")
    return club


def lock_members(connection: Connection, club_id: str) -> None:
    """Keeps anyone from joining or leaving the club until the transaction ends."""
    connection.execute(select(clubs.c.id).filter_by(id=club_id).with_for_update(read=True))


def joined_club(connection: Connection, club_id: str, player_id: str) -> Row[Any]:
    club = club_row(connection, club_id)
    match role_in(connection, club, player_id):
        case None:
            reason = removal_reason(connection, club_id, player_id)
            raise ApiError("not_member", _WHY_NOT_A_MEMBER[reason])
        case "pending":
            raise ApiError("not_member", "the club's organiser has not admitted you yet")
    return club


def organised_club(connection: Connection, club_id: str, player_id: str) -> Row[Any]:
    club = club_row(connection, club_id, lock=True)
    if club.organiser_id != player_id:
        raise ApiError("not_organiser", "only the club's organiser can do that")
    return club


def count_members(connection: Connection, **which: object) -> int:
    counted = select(func.count()).select_from(members).filter_by(**which)
    return connection.execute(counted).scalar_one()


def add_member(
    connection: Connection, club_id: str, player_id: str, now: datetime, *, admitted: bool
) -> None:
    if count_members(connection, player_id=player_id) >= MAX_CLUBS:
        raise ApiError("limit_reached", f"a player can be in {MAX_CLUBS} clubs; leave one first")
    _check_capacity(connection, club_id, admitted=admitted)
    row = {"club_id": club_id, "player_id": player_id, "admitted": admitted, "since": now}
    connection.execute(insert(members), row)
    forget_removal(connection, club_id, player_id)
    if admitted:
        reinstate(connection, club_id, player_id, now)


def admit(connection: Connection, club_id: str, by: str, player_id: str, now: datetime) -> None:
    role = role_in(connection, organised_club(connection, club_id, by), player_id)
    if role is None:
        raise ApiError("not_found", "that player has not asked to join; send them the invitation")
    if role == "pending":
        _check_capacity(connection, club_id, admitted=True)
        waiting = update(members).filter_by(club_id=club_id, player_id=player_id)
        connection.execute(waiting.values(admitted=True, since=now))
        reinstate(connection, club_id, player_id, now)


def remove_member(
    connection: Connection, club_id: str, by: str, player_id: str, now: datetime
) -> None:
    if by == player_id:
        club = club_row(connection, club_id, lock=True)
    else:
        club = organised_club(connection, club_id, by)
    if player_id == club.organiser_id:
        raise ApiError("organiser_stays", "hand the club to another member first, or delete it")
    role = role_in(connection, club, player_id)
    if role is None:
        raise ApiError("not_found", "that player is not in the club")
    _end_membership(connection, club_id, player_id, now)
    if by != player_id:
        add_removals(
            connection, club, [player_id], "removed" if role == "member" else "declined", now
        )


def delete_locked_club(connection: Connection, club: Row[Any], now: datetime) -> None:
    """Deletes a club that is locked, and tells those who were in it or waiting."""
    others = select(members.c.player_id).where(
        members.c.club_id == club.id, members.c.player_id != club.organiser_id
    )
    add_removals(connection, club, connection.scalars(others).all(), "club_deleted", now)
    post_access_changed(connection, club.id)
    connection.execute(delete(clubs).filter_by(id=club.id))


def post_access_changed(connection: Connection, club_id: str) -> None:
    """Has the members' access to races checked again, because events of the club are deleted."""
    post_notice(connection, AccessChanged(connection.scalars(member_ids(club_id)).all()))


def handovers(connection: Connection, player_id: str) -> list[Handover]:
    organised = (
        select(clubs).filter_by(organiser_id=player_id).order_by(clubs.c.created_at, clubs.c.id)
    )
    return [
        Handover(club.id, club.name, _next_organiser(connection, club))
        for club in connection.execute(organised).all()
    ]


def leave_all_clubs(connection: Connection, deleted: PlayerDeleted) -> None:
    """Takes a deleted player out of every club.

    Each club that they organised passes to its longest-standing member, or is deleted if it has
    none.
    """
    player_id, now = deleted.player_id, deleted.now
    own = select(clubs).join(members).where(members.c.player_id == player_id).order_by(clubs.c.id)
    for club in connection.execute(own.with_for_update(of=clubs)).all():
        _end_membership(connection, club.id, player_id, now)
        if club.organiser_id != player_id:
            continue
        if successor := _next_organiser(connection, club):
            connection.execute(
                update(clubs).filter_by(id=club.id).values(organiser_id=successor.id)
            )
        else:
            delete_locked_club(connection, club, now)
    connection.execute(delete(club_removals).filter_by(player_id=player_id))


def _end_membership(connection: Connection, club_id: str, player_id: str, now: datetime) -> None:
    removal = delete(members).filter_by(club_id=club_id, player_id=player_id)
    if connection.scalar(removal.returning(members.c.admitted)):
        drop_out(connection, club_id, player_id, now)
        post_notice(connection, AccessChanged([player_id]))


def _next_organiser(connection: Connection, club: Row[Any]) -> Player | None:
    """Returns the longest-standing member other than the organiser."""
    row = connection.execute(
        select(*PLAYER_COLUMNS)
        .join(members)
        .where(members.c.club_id == club.id, members.c.admitted, players.c.id != club.organiser_id)
        .order_by(members.c.since, members.c.player_id)
    ).first()
    return Player(*row) if row else None


def _check_capacity(connection: Connection, club_id: str, *, admitted: bool) -> None:
    limit, who = (MAX_MEMBERS, "members") if admitted else (MAX_PENDING, "people waiting to join")
    if count_members(connection, club_id=club_id, admitted=admitted) >= limit:
        raise ApiError("limit_reached", f"the club has {limit} {who}, which is the most")
