"""Who is in a club, and who may do what there."""

from datetime import datetime
from typing import Any, Final, Literal, TypeAlias

from sqlalchemy import Connection, Row, Select, delete, func, insert, select, update

from samedeal_server.race.problems import Problem
from samedeal_server.storage.tables import clubs, members

Role: TypeAlias = Literal["organiser", "member", "pending"]

MOST_CLUBS: Final = 50
MOST_MEMBERS: Final = 500
MOST_PENDING: Final = 200


def member_ids(club_id: str) -> Select[Any]:
    return select(members.c.player_id).filter_by(club_id=club_id, admitted=True)


def role_in(connection: Connection, club: Row[Any], player_id: str | None) -> Role | None:
    if player_id == club.organiser_id:
        return "organiser"
    own = select(members.c.admitted).filter_by(club_id=club.id, player_id=player_id)
    admitted = connection.scalar(own)
    return None if admitted is None else "member" if admitted else "pending"


def club_row(connection: Connection, club_id: str, *, lock: bool = False) -> Row[Any]:
    """Every change to a club locks its row, so that its counts and its organiser hold."""
    found = select(clubs).filter_by(id=club_id)
    club = connection.execute(found.with_for_update() if lock else found).first()
    if club is None:
        raise Problem("not_found", f"there is no club with the id {club_id[:32]!r}")
    return club


def joined_club(connection: Connection, club_id: str, player_id: str) -> Row[Any]:
    club = club_row(connection, club_id)
    match role_in(connection, club, player_id):
        case None:
            raise Problem("not_member", "this is for the club's members; ask for an invitation")
        case "pending":
            raise Problem("not_member", "the club's organiser has not admitted you yet")
    return club


def organised_club(connection: Connection, club_id: str, player_id: str) -> Row[Any]:
    club = club_row(connection, club_id, lock=True)
    if club.organiser_id != player_id:
        raise Problem("not_organiser", "only the club's organiser can do that")
    return club


def count_members(connection: Connection, **which: object) -> int:
    counted = select(func.count()).select_from(members).filter_by(**which)
    return connection.execute(counted).scalar_one()


def add_member(
    connection: Connection, club_id: str, player_id: str, now: datetime, *, admitted: bool
) -> None:
    if count_members(connection, player_id=player_id) >= MOST_CLUBS:
        raise Problem("limit_reached", f"a player can be in {MOST_CLUBS} clubs; leave one first")
    _check_room(connection, club_id, admitted=admitted)
    row = {"club_id": club_id, "player_id": player_id, "admitted": admitted, "since": now}
    connection.execute(insert(members), row)


def admit(connection: Connection, club_id: str, by: str, player_id: str, now: datetime) -> None:
    role = role_in(connection, organised_club(connection, club_id, by), player_id)
    if role is None:
        raise Problem("not_found", "that player has not asked to join; send them the invitation")
    if role == "pending":
        _check_room(connection, club_id, admitted=True)
        waiting = update(members).filter_by(club_id=club_id, player_id=player_id)
        connection.execute(waiting.values(admitted=True, since=now))


def remove_member(connection: Connection, club_id: str, by: str, player_id: str) -> None:
    if by == player_id:
        club = club_row(connection, club_id, lock=True)
    else:
        club = organised_club(connection, club_id, by)
    if player_id == club.organiser_id:
        raise Problem("organiser_stays", "hand the club to another member first, or delete it")
    removal = delete(members).filter_by(club_id=club_id, player_id=player_id)
    if connection.execute(removal).rowcount == 0:
        raise Problem("not_found", "that player is not in the club")


def leave_all_clubs(connection: Connection, player_id: str) -> None:
    """Each club of theirs passes to its longest-standing member, or ends."""
    organised = select(clubs.c.id).filter_by(organiser_id=player_id).with_for_update()
    club_ids = connection.scalars(organised).all()
    connection.execute(delete(members).filter_by(player_id=player_id))
    for club_id in club_ids:
        eldest = member_ids(club_id).order_by(members.c.since, members.c.player_id).limit(1)
        if heir := connection.scalar(eldest):
            connection.execute(update(clubs).filter_by(id=club_id).values(organiser_id=heir))
        else:
            connection.execute(delete(clubs).filter_by(id=club_id))


def _check_room(connection: Connection, club_id: str, *, admitted: bool) -> None:
    most, who = (MOST_MEMBERS, "members") if admitted else (MOST_PENDING, "people waiting to join")
    if count_members(connection, club_id=club_id, admitted=admitted) >= most:
        raise Problem("limit_reached", f"the club has {most} {who}, which is the most")
