"""Exports all that is stored about one player, except secrets and anything of a sealed deal."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Raw, Struct
from sqlalchemy import Column, Connection, LargeBinary, Row, Table, or_, select

from samedeal_engine.deals import Deal
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables import metadata
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, deals, races, seats
from samedeal_server.db.tables.social import UNKNOWN_TO_PLAYER
from samedeal_server.rooms.store.races import deal_of, is_sealed

T = TypeVar("T")


class ExportedGame(Struct):
    code: str
    game: str
    sealed: bool
    deal: Deal | None = None
    record: bytes | None = None


class Export(Struct):
    exported_at: datetime
    player: dict[str, Any]
    tables: dict[str, list[dict[str, Any]]]
    games: list[ExportedGame]


def export(connection: Connection, player_id: str, now: datetime) -> Export:
    """Reads the player's rows from every table that refers to `players`, new tables included."""
    hold_snapshot(connection)
    tables = {}
    for table in metadata.sorted_tables:
        columns = (key.parent for key in table.foreign_keys if key.references(players))
        if mentions := [column for column in columns if UNKNOWN_TO_PLAYER not in column.info]:
            tables[table.name] = _encoded(_rows(connection, table, mentions, player_id))
    games = connection.execute(
        select(races, seats.c.record, deals.c.seed, challenges.c.state.label("challenge_state"))
        .select_from(seats.join(races))
        .outerjoin(deals, deals.c.id == races.c.deal_id)
        .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
        .where(seats.c.player_id == player_id)
        .order_by(races.c.id)
    )
    exported = _encoded(map(_game, games))
    [player] = _rows(connection, players, [players.c.id], player_id)
    return Export(now, player, tables, exported)


def _encoded(items: Iterable[T]) -> list[T]:
    """Writes a list's JSON item by item, as encoding a long history at once holds up every move."""
    return cast(list[T], Raw(b"[%b]" % b",".join(map(msgspec.json.encode, items))))


def _rows(
    connection: Connection, table: Table, mentions: list[Column[Any]], player_id: str
) -> Iterator[dict[str, Any]]:
    # Packed columns hold moves, which give a deal away.
    shown = [
        column
        for column in table.columns
        if not isinstance(column.type, LargeBinary) and not column.name.endswith("hash")
    ]
    own = select(*shown).where(or_(*(column == player_id for column in mentions)))
    names = [str(column.name) for column in shown]
    rows = connection.execute(own.order_by(*table.primary_key))
    return (dict(zip(names, row, strict=True)) for row in rows)


def _game(row: Row[Any]) -> ExportedGame:
    sealed = is_sealed(row)
    if sealed or row.status != "finished":
        return ExportedGame(row.code, row.game, sealed)
    return ExportedGame(row.code, row.game, sealed, deal_of(row), row.record)
