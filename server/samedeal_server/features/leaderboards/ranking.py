"""Places and pages of any leaderboard, so that the top list, own place and around-me agree.

A place is one more than the number of rows with a better key. Rows that share a place are listed
by `tiebreak`. Whole buckets are summed from `board_counts`, so rows are counted or skipped within
one bucket only. A board of a club or of friends is small, and is sorted here instead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Executable,
    Row,
    ScalarSelect,
    Select,
    bindparam,
    func,
    select,
)

from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.leaderboards.count_queries import BOARD_COUNTS, summed
from samedeal_server.features.leaderboards.filters import EVERYONE, BoardFilter
from samedeal_server.features.leaderboards.rules import bucket_keys
from samedeal_server.features.players.name_queries import has_account

_KEY: Final = bindparam("key", type_=BigInteger)
_BEYOND_ANY_KEY: Final = 1 << 62


@dataclass(frozen=True)
class Window:
    limit: int
    offset: int = 0
    around: str | None = None
    """Names a player to centre the page on. If they are not on the board, `offset` applies."""


class Placed(NamedTuple):
    place: int
    row: Row[Any]


@dataclass(frozen=True)
class Page:
    total: int
    offset: int
    entries: list[Placed]
    you: Placed | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    """Describes a kind of board, with parameters for which one. It builds each statement once."""

    details: Select[Any]
    """Selects the columns of each entry, including `key` and `tiebreak`.

    It must give one row for each `tiebreak`. A page is read by `tiebreak` alone, because `on_board`
    could lead the query planner to scan the whole board.
    """
    on_board: ColumnElement[bool]
    """Selects the rows that are ranked."""
    counts: ColumnElement[bool] = BOARD_COUNTS
    """Selects the rows of `board_counts` in which those are counted."""
    counted: Column[int] = board_counts.c.entries
    player: Column[Any]
    key: Column[Any]
    tiebreak: Column[Any]
    highest_first: bool

    def page(
        self,
        connection: Connection,
        which: Mapping[str, object],
        window: Window,
        viewer: str | None,
        board_filter: BoardFilter = EVERYONE,
    ) -> Page:
        """Reads a page of the board that `which` has the parameters of. Hold a snapshot first."""
        ranking = self._of_claimed if board_filter.claimed else self
        if circle := board_filter.circle(self.player):
            return _CircleReader(ranking, connection, which, circle).page(window, viewer)
        return _Reader(ranking, connection, which).page(window, viewer)

    def size(self) -> ScalarSelect[int]:
        return summed(self.counted, self.counts)

    def ahead_of(self, key: ColumnElement[int]) -> ColumnElement[int]:
        """Counts the rows with a better key."""
        bucket = board_counts.c.bucket

        def nearest(edge: ColumnElement[int], side: ColumnElement[bool]) -> ScalarSelect[int]:
            found = select(edge).where(self.counts, side)
            return found.correlate_except(board_counts).scalar_subquery()

        if self.highest_first:
            is_whole = bucket > key
            stop = func.coalesce(nearest(func.min(bucket), is_whole), _BEYOND_ANY_KEY)
            in_own_bucket = (self.key > key) & (self.key < stop)
        else:
            start = nearest(func.max(bucket), bucket <= key)
            is_whole = bucket < start
            in_own_bucket = (self.key >= start) & (self.key < key)
        rest = select(func.count()).where(self.on_board, in_own_bucket)
        rest = rest.correlate_except(self.key.table)
        return summed(self.counted, self.counts, is_whole) + rest.scalar_subquery()

    def is_ahead(self, value: Any, other: Any) -> Any:
        return value > other if self.highest_first else value < other

    @cached_property
    def select_size(self) -> Select[int]:
        return select(self.size())

    @cached_property
    def select_ahead(self) -> Select[int]:
        return select(self.ahead_of(_KEY))

    @cached_property
    def select_tied_ahead(self) -> Select[int]:
        is_ahead = self.is_ahead(self.tiebreak, bindparam("tiebreak"))
        return select(func.count()).where(self.on_board, self.key == _KEY, is_ahead)

    @cached_property
    def select_bucket_at(self) -> Select[int, int]:
        """Selects the bucket that holds the row at `offset`, and the number of rows before it."""
        bucket, size = board_counts.c.bucket, func.sum(self.counted)
        so_far = func.sum(size).over(order_by=self._best_first(bucket)).label("so_far")
        sums = select(bucket, size.label("size"), so_far).where(self.counts).group_by(bucket)
        found = sums.subquery().c
        later = select(found.bucket, found.so_far - found.size)
        later = later.where(found.so_far > bindparam("offset"))
        return later.order_by(self._best_first(found.bucket)).limit(1)

    @cached_property
    def select_tiebreaks(self) -> Select[Any]:
        """Selects `size` tiebreaks, after skipping `skip` of the rows from `key` on."""
        return (
            select(self.tiebreak)
            .where(self.on_board, ~self.is_ahead(self.key, _KEY))
            .order_by(self._best_first(self.key), self._best_first(self.tiebreak))
            .offset(bindparam("skip"))
            .limit(bindparam("size"))
        )

    @cached_property
    def select_rows(self) -> Select[Any]:
        return self.details.where(self.tiebreak.in_(bindparam("tiebreaks", expanding=True)))

    @cached_property
    def select_own(self) -> Select[Any]:
        return self.details.where(self.on_board, self.player == bindparam("player"))

    @cached_property
    def _of_claimed(self) -> "Ranking":
        on_board = self.on_board & has_account(self.player)
        return replace(self, on_board=on_board, counted=board_counts.c.claimed)

    def _best_first(self, column: ColumnElement[Any]) -> ColumnElement[Any]:
        return column.desc() if self.highest_first else column


class _Reader:
    def __init__(
        self, ranking: Ranking, connection: Connection, which: Mapping[str, object]
    ) -> None:
        self._ranking, self._connection, self._which = ranking, connection, which

    def page(self, window: Window, viewer: str | None) -> Page:
        total, offset = self._size(), window.offset
        own = self._row_of(viewer)
        if centre := own if window.around == viewer else self._row_of(window.around):
            above = self._index(centre)
            offset = max(0, min(above - window.limit // 2, total - window.limit))
        size = min(window.limit, total - offset)
        entries = self._placed(self._rows_at(offset, size), offset) if size > 0 else []
        you = Placed(self._ahead(self._position(own)[0]) + 1, own) if own else None
        return Page(total, offset, entries, you)

    def _placed(self, rows: Sequence[Row[Any]], offset: int) -> list[Placed]:
        entries: list[Placed] = []
        place, last_key = 0, None
        for row in rows:
            if (key := self._position(row)[0]) != last_key:
                is_cut = offset and not entries  # A tie may have begun on the page before.
                place, last_key = 1 + (self._ahead(key) if is_cut else offset + len(entries)), key
            entries.append(Placed(place, row))
        return entries

    def _row_of(self, player: str | None) -> Row[Any] | None:
        rows = self._rows(self._ranking.select_own, player=player) if player else []
        return rows[0] if rows else None

    def _size(self) -> int:
        return self._count(self._ranking.select_size)

    def _ahead(self, key: int) -> int:
        return self._count(self._ranking.select_ahead, key=key)

    def _index(self, row: Row[Any]) -> int:
        key, tiebreak = self._position(row)
        tied = self._count(self._ranking.select_tied_ahead, key=key, tiebreak=tiebreak)
        return self._ahead(key) + tied

    def _rows_at(self, offset: int, size: int) -> Sequence[Row[Any]]:
        ranking, keys, before = self._ranking, range(-_BEYOND_ANY_KEY, _BEYOND_ANY_KEY), 0
        if offset:
            [(bucket, before)] = self._rows(ranking.select_bucket_at, offset=offset)
            keys = bucket_keys(bucket)
        best, skip = keys[-1 if ranking.highest_first else 0], offset - int(before)
        found = self._rows(ranking.select_tiebreaks, key=best, skip=skip, size=size)
        rows = self._rows(ranking.select_rows, tiebreaks=[tiebreak for (tiebreak,) in found])
        if len(rows) != len(found):
            raise ValueError(f"`details` must give one row for each {ranking.tiebreak}")
        return sorted(rows, key=self._position, reverse=ranking.highest_first)

    def _position(self, row: Row[Any]) -> tuple[int, Any]:
        values = row._mapping
        return values[self._ranking.key], values[self._ranking.tiebreak]

    def _count(self, statement: Select[int], **values: object) -> int:
        return int(self._rows(statement, **values)[0][0])

    def _rows(self, statement: Executable, **values: object) -> Sequence[Any]:
        return self._connection.execute(statement, {**self._which, **values}).all()


class _CircleReader(_Reader):
    def __init__(
        self,
        ranking: Ranking,
        connection: Connection,
        which: Mapping[str, object],
        circle: list[ColumnElement[bool]],
    ) -> None:
        super().__init__(ranking, connection, which)
        # If the board's index held every column that is read, SQLite would scan all of it.
        rows = self._rows(ranking.details.where(ranking.on_board, *circle))
        self._listed = sorted(rows, key=self._position, reverse=ranking.highest_first)

    def _row_of(self, player: str | None) -> Row[Any] | None:
        column = self._ranking.player
        return next((row for row in self._listed if row._mapping[column] == player), None)

    def _size(self) -> int:
        return len(self._listed)

    def _ahead(self, key: int) -> int:
        return next(n for n, row in enumerate(self._listed) if self._position(row)[0] == key)

    def _index(self, row: Row[Any]) -> int:
        return self._listed.index(row)

    def _rows_at(self, offset: int, size: int) -> Sequence[Row[Any]]:
        return self._listed[offset : offset + size]
