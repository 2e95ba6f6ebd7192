"""Tells people that they are out of a club by someone else's doing.

A removal keeps the name that the club had then, so it gives away nothing of the club's later life.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final, Literal, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, Row, delete, insert, select

from samedeal_server.db.tables.clubs import club_removals

RemovalReason: TypeAlias = Literal["declined", "removed", "club_deleted"]

MAX_REMOVALS_LISTED: Final = 50


class ClubRemoval(Struct):
    club: str
    name: str
    reason: RemovalReason
    removed_at: datetime


def add_removals(
    connection: Connection,
    club: Row[Any],
    player_ids: Sequence[str],
    reason: RemovalReason,
    now: datetime,
) -> None:
    if player_ids:
        shared = {"club_id": club.id, "name": club.name, "reason": reason, "removed_at": now}
        rows = [shared | {"player_id": player_id} for player_id in player_ids]
        connection.execute(insert(club_removals), rows)


def removals_of(connection: Connection, player_id: str) -> list[ClubRemoval]:
    own = select(club_removals).filter_by(player_id=player_id)
    newest = own.order_by(club_removals.c.removed_at.desc(), club_removals.c.club_id)
    return [
        ClubRemoval(row.club_id, row.name, row.reason, row.removed_at)
        for row in connection.execute(newest.limit(MAX_REMOVALS_LISTED))
    ]


def removal_reason(connection: Connection, club_id: str, player_id: str) -> RemovalReason | None:
    own = select(club_removals.c.reason).filter_by(club_id=club_id, player_id=player_id)
    reason: RemovalReason | None = connection.scalar(own)
    return reason


def forget_removal(connection: Connection, club_id: str, player_id: str) -> None:
    connection.execute(delete(club_removals).filter_by(club_id=club_id, player_id=player_id))
