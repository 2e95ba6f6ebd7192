"""Decides what a moderator may not judge. The operator may judge everything."""

from typing import Final

from sqlalchemy import Connection, exists, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.races import races, seats
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.moderation.player_queries import player_row

_ASK: Final = "another moderator or the operator can"


def conflict(
    connection: Connection, moderator_id: str | None, action: str, subject: Subject
) -> str | None:
    """Returns why the moderator may neither take nor undo this action, if there is a reason."""
    if moderator_id is None:
        return None
    if subject.player_id == moderator_id:
        whom = "yourself" if subject.kind == "player" else f"your own {subject.kind}"
        return f"you cannot judge {whom}; {_ASK}"
    if subject.kind == "result" and _played_in(connection, moderator_id, subject):
        return f"you played in this race, so you cannot judge its results; {_ASK}"
    is_about_player = subject.kind in ("player", "result") and action in ("rename", "ban", "unban")
    if is_about_player and player_row(connection, subject.player_id).moderator_since:
        return "only the operator can rename, ban or unban a moderator"
    return None


def refuse_conflict(
    connection: Connection, moderator_id: str | None, action: str, subject: Subject
) -> None:
    if why := conflict(connection, moderator_id, action, subject):
        raise ApiError("conflict_of_interest", why)


def _played_in(connection: Connection, player_id: str, result: Subject) -> bool:
    in_race = (races.c.code == result.id.partition(":")[0]) & (seats.c.race_id == races.c.id)
    return bool(connection.scalar(select(exists().where(in_race, seats.c.player_id == player_id))))
