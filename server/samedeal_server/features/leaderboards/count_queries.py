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
    ScalarSelect,
    Table,
    bindparam,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.players import accounts
from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.leaderboards.rules import Board, bucket_of

Entry = tuple[Board, int]
"""An entry is a board and a key on it."""
OwnEntry = tuple[str, Board, int]
"""This is an entry that starts with its player."""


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
    "postgresql": """(SELECT slot FROM (SELECT generate_series(0, 999) AS slot) AS slots
        WHERE pg_try_advisory_xact_lock(hashtext('samedeal counts'), slot) LIMIT 1)""",
}
_ADD: Final = {
    name: upsert.values(slot=literal_column(_FREE_SLOT[name]))
    for name, upsert in adding_to(board_counts, "entries", "claimed").items()
}
_CLAIMED: Final = PreparedRead(
    select(accounts.c.player_id).where(one_of(accounts.c.player_id, "players"))
)


def move_entries(
    connection: Connection, before: Iterable[OwnEntry], after: Iterable[OwnEntry]
) -> None:
    """Counts a change in players' entries. The caller holds a lock on each player."""
    changes = Counter((player, board, bucket_of(key)) for player, board, key in after)
    changes.subtract((player, board, bucket_of(key)) for player, board, key in before)
    moved = list({player for (player, _, _), n in changes.items() if n})
    claimed = set(_CLAIMED.run(connection, {"players": moved}).scalars()) if moved else ()
    sums: dict[Entry, tuple[int, int]] = {}
    for (player, board, bucket), n in changes.items():
        entries, with_claim = sums.get((board, bucket), (0, 0))
        sums[board, bucket] = entries + n, with_claim + n * (player in claimed)
    add_counts(connection, sums)


def count_claim(connection: Connection, entries: Iterable[Entry], *, claimed: bool) -> None:
    """Counts a player's entries among those of claimed names, or stops doing so."""
    buckets = ((board, bucket_of(key)) for board, key in entries)
    add_counts(connection, dict.fromkeys(buckets, (0, 1 if claimed else -1)))


def add_counts(connection: Connection, changes: Mapping[Entry, tuple[int, int]]) -> None:
    """Adds to each bucket's entries and claimed entries."""
    rows = [
        board._asdict() | {"bucket": bucket, "entries": entries, "claimed": claimed}
        for (board, bucket), (entries, claimed) in changes.items()
        if entries or claimed
    ]
    if rows:
        connection.execute(_ADD[connection.dialect.name], rows)
