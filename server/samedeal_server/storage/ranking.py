"""Places and pages of any leaderboard, so that the top list, own place and around-me agree.

A place is one more than the number of rows with a better key. Rows that share a place are listed
by `tiebreak`. All counting and skipping is done in one index, and only a page's rows are read.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Row, Select, func, select


@dataclass(frozen=True)
class Window:
    limit: int
    offset: int = 0
    around: str | None = None
    """A player to centre the page on. If they are not on the board, `offset` holds."""


class Placed(NamedTuple):
    place: int
    row: Row[Any]


@dataclass(frozen=True)
class Page:
    total: int
    offset: int
    entries: list[Placed]
    you: Placed | None


@dataclass(frozen=True, kw_only=True)
class Ranking:
    details: Select[Any]
    """What to read of each entry, with `key` and `tiebreak` among it."""
    on_board: ColumnElement[bool]
    """Every query asks this, so a further condition here narrows the whole board."""
    player: Column[Any]
    key: Column[Any]
    tiebreak: Column[Any]
    highest_first: bool

    def page(self, connection: Connection, window: Window, viewer: str | None) -> Page:
        own = self._row_of(connection, viewer)
        centre = own if window.around == viewer else self._row_of(connection, window.around)
        known = centre or own
        offset = window.offset
        if known is None:
            total = self.count(connection)
        else:
            # Counted in two parts, the total gives a place for nothing.
            is_better = self._ahead_of(known, self.key)
            better = self.count(connection, is_better)
            total = better + self.count(connection, ~is_better)
            if centre:
                position = better + self._tied_ahead(connection, centre)
                offset = max(0, min(position - window.limit // 2, total - window.limit))
        entries = self._entries(connection, offset, min(window.limit, total - offset), total)
        you = None
        if own:
            ahead = (
                better if own is known else self.count(connection, self._ahead_of(own, self.key))
            )
            you = Placed(ahead + 1, own)
        return Page(total, offset, entries, you)

    def count(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        counted = select(func.count()).where(self.on_board, *conditions)
        return connection.execute(counted).scalar_one()

    def _entries(self, connection: Connection, offset: int, size: int, total: int) -> list[Placed]:
        if size <= 0:
            return []
        below = total - offset - size
        chosen = (
            select(self.tiebreak)
            .where(self.on_board)
            .order_by(*self._order(from_the_top=offset <= below))
            .offset(min(offset, below))
            .limit(size)
        )
        rows = connection.execute(
            self.details.where(self.on_board, self.tiebreak.in_(connection.scalars(chosen).all()))
        ).all()
        ordered = sorted(rows, key=self._position, reverse=self.highest_first)
        place = offset + 1 - (self._tied_ahead(connection, ordered[0]) if offset else 0)
        entries: list[Placed] = []
        for position, row in enumerate(ordered, offset + 1):
            if entries and row._mapping[self.key] != entries[-1].row._mapping[self.key]:
                place = position
            entries.append(Placed(place, row))
        return entries

    def _row_of(self, connection: Connection, player: str | None) -> Row[Any] | None:
        if player is None:
            return None
        return connection.execute(self.details.where(self.on_board, self.player == player)).first()

    def _tied_ahead(self, connection: Connection, row: Row[Any]) -> int:
        is_tied = self.key == row._mapping[self.key]
        return self.count(connection, is_tied, self._ahead_of(row, self.tiebreak))

    def _ahead_of(self, row: Row[Any], column: Column[Any]) -> ColumnElement[bool]:
        value: int | str = row._mapping[column]
        return column > value if self.highest_first else column < value

    def _position(self, row: Row[Any]) -> tuple[int, int | str]:
        return row._mapping[self.key], row._mapping[self.tiebreak]

    def _order(self, *, from_the_top: bool) -> list[ColumnElement[Any]]:
        descending = self.highest_first == from_the_top
        return [column.desc() if descending else column for column in (self.key, self.tiebreak)]


def hold_snapshot(connection: Connection) -> None:
    """Makes a transaction's queries all see the same rows, as on SQLite. It must come first."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
