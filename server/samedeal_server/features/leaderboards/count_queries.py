"""Keeps the number of each board's entries by bucket, so that no page has to count a whole board.

Every result changes these rows, on whichever node it is stored. So that no transaction waits for
another, each adds to the rows of a slot that it alone holds, and readers sum over the slots.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Final

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Insert,
    Integer,
    ScalarSelect,
    Table,
    bindparam,
    exists,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from samedeal_server.db.tables.players import accounts
from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.leaderboards.rules import Board, bucket_of

Entry = tuple[Board, int]
"""An entry is a board and a key on it."""


def adding_to(table: Table, *amounts: str) -> dict[str, Insert]:
    """Returns each database's statement that inserts a row, or adds to the one that is there."""
    upserts = {"sqlite": sqlite.insert(table), "postgresql": postgresql.insert(table)}
    return {
        name: upsert.on_conflict_do_update(  # type: ignore[attr-defined]
            index_elements=list(table.primary_key),
            set_={each: table.c[each] + upsert.excluded[each] for each in amounts},  # type: ignore[attr-defined]
        )
        for name, upsert in upserts.items()
    }


def counts_of(
    game: ColumnElement[str], period: ColumnElement[str], start: ColumnElement[date]
) -> ColumnElement[bool]:
    """Selects one board's rows of `board_counts`."""
    counts = board_counts.c
    return (counts.game == game) & (counts.period == period) & (counts.start == start)


def summed(column: Column[int], *conditions: ColumnElement[bool]) -> ScalarSelect[int]:
    total = func.coalesce(func.sum(column), literal_column("0"))
    return select(total).where(*conditions).correlate_except(board_counts).scalar_subquery()


def has_account(player: ColumnElement[Any]) -> ColumnElement[bool]:
    return exists().where(accounts.c.player_id == player).correlate_except(accounts)


BOARD_COUNTS: Final = counts_of(bindparam("game"), bindparam("period"), bindparam("start"))
"""Takes the fields of a `Board` as parameters."""

_ADD: Final = adding_to(board_counts, "entries", "claimed")
_FREE_SLOT: Final = """(
    SELECT slot FROM generate_series(0, 999) AS slot
    WHERE pg_try_advisory_xact_lock(hashtext('samedeal counts'), slot) LIMIT 1)"""
_SLOT_AND_CLAIM: Final = {
    name: select(literal_column(slot, Integer), has_account(bindparam("player")))
    for name, slot in {"sqlite": "0", "postgresql": _FREE_SLOT}.items()
}


def move_entries(
    connection: Connection, player: str, before: Iterable[Entry], after: Iterable[Entry]
) -> None:
    """Counts a change in one player's entries. The caller holds a lock on the player."""
    changes = _by_bucket(after)
    changes.subtract(_by_bucket(before))
    add_counts(connection, player, {bucket: (n, None) for bucket, n in changes.items() if n})


def count_claim(
    connection: Connection, player: str, entries: Iterable[Entry], *, claimed: bool
) -> None:
    """Counts a player's entries among those of claimed names, or stops doing so."""
    change = 0, 1 if claimed else -1
    add_counts(connection, player, dict.fromkeys(_by_bucket(entries), change))


def add_counts(
    connection: Connection, player: str, changes: Mapping[Entry, tuple[int, int | None]]
) -> None:
    """Adds to each bucket's entries and claimed entries. None means that they are the player's."""
    if not changes:
        return
    dialect = connection.dialect.name
    slot, is_claimed = connection.execute(_SLOT_AND_CLAIM[dialect], {"player": player}).one()
    rows = [
        {
            **board._asdict(),
            "bucket": bucket,
            "slot": slot,
            "entries": entries,
            "claimed": entries * is_claimed if claimed is None else claimed,
        }
        for (board, bucket), (entries, claimed) in changes.items()
    ]
    connection.execute(_ADD[dialect], rows)


def _by_bucket(entries: Iterable[Entry]) -> Counter[Entry]:
    return Counter((board, bucket_of(key)) for board, key in entries)
