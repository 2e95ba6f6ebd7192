"""Places and pages of any leaderboard, so that the top list, own place and around-me agree.

A place is one more than the number of rows with a better key. Rows that share a place are listed
by `tiebreak`. Whole buckets are summed from `board_counts`, so rows are counted or skipped within
one bucket only. A board of a club or of friends is small, and is sorted here instead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Label,
    Row,
    ScalarSelect,
    Select,
    bindparam,
    func,
    select,
)

from samedeal_server.db.reads import PreparedRead
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.leaderboards.count_queries import BOARD_COUNTS, summed
from samedeal_server.features.leaderboards.filters import EVERYONE, BoardFilter
from samedeal_server.features.leaderboards.rules import bucket_keys
from samedeal_server.features.players.name_queries import has_account

_KEY: Final = bindparam("key", type_=BigInteger)
_BEYOND_ANY_KEY: Final = 1 << 62


def name_and_claim(player_id: Column[Any]) -> tuple[Label[Any], Label[bool]]:
    """Returns two columns for `details`. PostgreSQL takes longer to plan a join than to run it."""
    name = select(players.c.name).where(players.c.id == player_id).scalar_subquery()
    return name.label("name"), has_account(player_id).label("claimed")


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
    def select_size(self) -> PreparedRead:
        return PreparedRead(select(self.size()))

    @cached_property
    def select_tied_ahead(self) -> PreparedRead:
        is_ahead = self.is_ahead(self.tiebreak, bindparam("tiebreak"))
        return PreparedRead(select(func.count()).where(self.on_board, self.key == _KEY, is_ahead))

    @cached_property
    def select_bucket_at(self) -> PreparedRead:
        """Selects the bucket that holds the row at `offset`, and the number of rows before it."""
        bucket, size = board_counts.c.bucket, func.sum(self.counted)
        so_far = func.sum(size).over(order_by=self._best_first(bucket)).label("so_far")
        sums = select(bucket, size.label("size"), so_far).where(self.counts).group_by(bucket)
        found = sums.subquery().c
        later = select(found.bucket, found.so_far - found.size)
        later = later.where(found.so_far > bindparam("offset"))
        return PreparedRead(later.order_by(self._best_first(found.bucket)).limit(1))

    @cached_property
    def select_rows(self) -> PreparedRead:
        """Selects `size` rows in no order, after skipping `skip` of those from `key` on."""
        tiebreaks = (
            select(self.tiebreak)
            .where(self.on_board, ~self.is_ahead(self.key, _KEY))
            .order_by(self._best_first(self.key), self._best_first(self.tiebreak))
            .offset(bindparam("skip"))
            .limit(bindparam("size"))
        )
        return PreparedRead(self.details.where(self.tiebreak.in_(tiebreaks.correlate(None))))

    @cached_property
    def select_own(self) -> PreparedRead:
        """Selects a player's row, with the number of rows that are `ahead` of it."""
        own = self.details.where(self.on_board, self.player == bindparam("player")).subquery()
        return PreparedRead(select(own, self.ahead_of(own.c[self.key.name]).label("ahead")))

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
        self._position = attrgetter(ranking.key.name, ranking.tiebreak.name)

    def page(self, window: Window, viewer: str | None) -> Page:
        total, offset = self._size(), window.offset
        you = self._entry_of(viewer)
        if centre := you if window.around == viewer else self._entry_of(window.around):
            above = centre.place - 1 + self._tied_ahead(centre.row)
            offset = max(0, min(above - window.limit // 2, total - window.limit))
        size = min(window.limit, total - offset)
        entries = self._placed(self._rows_at(offset, size), offset) if size > 0 else []
        return Page(total, offset, entries, you)

    def _placed(self, rows: Sequence[Row[Any]], offset: int) -> list[Placed]:
        entries: list[Placed] = []
        place, last_key = 0, None
        for row in rows:
            if (key := self._position(row)[0]) != last_key:
                # A tie may have begun on the page before.
                tied = self._tied_ahead(row) if offset and not entries else 0
                place, last_key = 1 + offset + len(entries) - tied, key
            entries.append(Placed(place, row))
        return entries

    def _entry_of(self, player: str | None) -> Placed | None:
        rows = self._rows(self._ranking.select_own, player=player) if player else []
        return Placed(rows[0].ahead + 1, rows[0]) if rows else None

    def _size(self) -> int:
        return self._count(self._ranking.select_size)

    def _tied_ahead(self, row: Row[Any]) -> int:
        key, tiebreak = self._position(row)
        return self._count(self._ranking.select_tied_ahead, key=key, tiebreak=tiebreak)

    def _rows_at(self, offset: int, size: int) -> Sequence[Row[Any]]:
        ranking, keys, before = self._ranking, range(-_BEYOND_ANY_KEY, _BEYOND_ANY_KEY), 0
        if offset:
            [(bucket, before)] = self._rows(ranking.select_bucket_at, offset=offset)
            keys = bucket_keys(bucket)
        best, skip = keys[-1 if ranking.highest_first else 0], offset - int(before)
        rows = self._rows(ranking.select_rows, key=best, skip=skip, size=size)
        if len(rows) > size:
            raise ValueError(f"`details` must give one row for each {ranking.tiebreak}")
        return sorted(rows, key=self._position, reverse=ranking.highest_first)

    def _count(self, read: PreparedRead, **values: object) -> int:
        return int(self._rows(read, **values)[0][0])

    def _rows(self, read: PreparedRead, **values: object) -> Sequence[Any]:
        return read.run(self._connection, {**self._which, **values}).all()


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
        rows = connection.execute(ranking.details.where(ranking.on_board, *circle), which).all()
        self._listed = sorted(rows, key=self._position, reverse=ranking.highest_first)

    def _entry_of(self, player: str | None) -> Placed | None:
        name = self._ranking.player.name
        own = next((row for row in self._listed if getattr(row, name) == player), None)
        return Placed(self._ahead(own) + 1, own) if own else None

    def _size(self) -> int:
        return len(self._listed)

    def _ahead(self, own: Row[Any]) -> int:
        key = self._position(own)[0]
        return next(n for n, row in enumerate(self._listed) if self._position(row)[0] == key)

    def _tied_ahead(self, row: Row[Any]) -> int:
        return self._listed.index(row) - self._ahead(row)

    def _rows_at(self, offset: int, size: int) -> Sequence[Row[Any]]:
        return self._listed[offset : offset + size]
