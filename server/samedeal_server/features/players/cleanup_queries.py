"""Finds and removes guests of whom nothing is stored but the means to sign in."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, select, update

from samedeal_server.db.tables import metadata
from samedeal_server.db.tables.clubs import club_removals
from samedeal_server.db.tables.players import players, tokens, transfers


def unused_guests(connection: Connection, unseen_since: datetime) -> Sequence[str]:
    return connection.scalars(select(players.c.id).where(_is_unused(unseen_since))).all()


def remove_if_unused(connection: Connection, ids: Sequence[str], unseen_since: datetime) -> int:
    """Removes the guests in `ids` who are still unused, and returns how many it removed."""
    removal = delete(players).where(players.c.id.in_(ids), _is_unused(unseen_since))
    return connection.execute(removal).rowcount


def mark_all_seen(connection: Connection, ids: Sequence[str], now: datetime) -> None:
    connection.execute(update(players).where(players.c.id.in_(ids)).values(seen_at=now))


def _is_unused(unseen_since: datetime) -> ColumnElement[bool]:
    """Matches long-unseen players whom no table refers to, apart from the three named here."""
    unmentioned = (
        ~exists().where(key.parent == key.column)
        for table in metadata.sorted_tables
        if table not in (tokens, transfers, club_removals)
        for key in table.foreign_keys
        if key.references(players)
    )
    return and_(players.c.seen_at < unseen_since, *unmentioned)
