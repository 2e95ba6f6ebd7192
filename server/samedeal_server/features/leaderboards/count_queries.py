"""Keeps the number of each board's entries by bucket, so that no page has to count a whole board.

Every result changes these rows, on whichever node it is stored. So that no transaction waits for
another, each adds to the rows of a slot that it alone holds, and readers sum over the slots.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Final

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Insert,
    Integer,
    ScalarSelect,
    Table,
    bindparam,
    case,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.leaderboards.rules import Board, bucket_of
from samedeal_server.features.players.name_queries import has_account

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


BOARD_COUNTS: Final = counts_of(bindparam("game"), bindparam("period"), bindparam("start"))
"""Takes the fields of a `Board` as parameters."""

_FREE_SLOT: Final = {
    "sqlite": "0",  # It has one writer at a time.
    "postgresql": """(SELECT slot FROM generate_series(0, 999) AS slot
        WHERE pg_try_advisory_xact_lock(hashtext('samedeal counts'), slot) LIMIT 1)""",
}
_ADDED: Final = bindparam("added", type_=Integer)
_ADDED_CLAIMED: Final = case(
    (has_account(bindparam("player")), _ADDED), else_=bindparam("added_claimed", type_=Integer)
)
_ADD: Final = {
    name: upsert.values(
        slot=literal_column(_FREE_SLOT[name]), entries=_ADDED, claimed=_ADDED_CLAIMED
    )
    for name, upsert in adding_to(board_counts, "entries", "claimed").items()
}


def move_entries(
    connection: Connection, player: str, before: Iterable[Entry], after: Iterable[Entry]
) -> None:
    """Counts a change in one player's entries. The caller holds a lock on the player."""
    changes = _by_bucket(after)
    changes.subtract(_by_bucket(before))
    add_counts(connection, {bucket: (n, 0) for bucket, n in changes.items() if n}, player)


def count_claim(connection: Connection, entries: Iterable[Entry], *, claimed: bool) -> None:
    """Counts a player's entries among those of claimed names, or stops doing so."""
    add_counts(connection, dict.fromkeys(_by_bucket(entries), (0, 1 if claimed else -1)))


def add_counts(
    connection: Connection, changes: Mapping[Entry, tuple[int, int]], player: str | None = None
) -> None:
    """Adds to each bucket's entries and claimed entries.

    If the entries are those of a `player` who has an account, they are added to both.
    """
    rows = [
        board._asdict() | {"bucket": bucket, "added": n, "added_claimed": claimed, "player": player}
        for (board, bucket), (n, claimed) in changes.items()
    ]
    if rows:
        connection.execute(_ADD[connection.dialect.name], rows)


def _by_bucket(entries: Iterable[Entry]) -> Counter[Entry]:
    return Counter((board, bucket_of(key)) for board, key in entries)
