"""Places and pages of any leaderboard, so that the top list, own place and around-me agree.

A place is one more than the number of rows with a better key. Rows that share a place are listed
by `tiebreak`. All counting and skipping is done in one index, and only a page's rows are read.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Row, Select, func, select, true, tuple_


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


@dataclass(frozen=True, kw_only=True)
class Ranking:
    details: Select[Any]
    """Selects the columns of each entry, including `key` and `tiebreak`.

    It must give one row for each `tiebreak`. A page is read by `tiebreak` alone, because `on_board`
    could lead the query planner to scan the whole board.
    """
    on_board: ColumnElement[bool]
    """Selects the rows that are ranked. A further condition here narrows the whole board."""
    player: Column[Any]
    key: Column[Any]
    tiebreak: Column[Any]
    highest_first: bool

    def page(self, connection: Connection, window: Window, viewer: str | None) -> Page:
        """Reads one page. Call `hold_snapshot` first, so that its queries agree."""
        own = self._row_of(connection, viewer)
        centre = own if window.around == viewer else self._row_of(connection, window.around)
        keys = {self._key_of(row) for row in (own, centre) if row}
        better_than, total = self._tally(connection, keys)
        if centre:
            position = better_than[self._key_of(centre)] + self._tied_ahead(connection, centre)
            offset = max(0, min(position - window.limit // 2, total - window.limit))
            chosen = self._around(connection, centre, position - offset, window.limit)
        else:
            offset = window.offset
            chosen = self._at(connection, offset, min(window.limit, total - offset), total)
        you = Placed(better_than[self._key_of(own)] + 1, own) if own else None
        return Page(total, offset, self._entries(connection, chosen, offset), you)

    def _tally(self, connection: Connection, keys: set[int]) -> tuple[dict[int, int], int]:
        """Counts the rows that are better than each key, and all the rows, in a single pass."""
        better_than, so_far = {}, 0
        uncounted: ColumnElement[bool] = true()
        for key in sorted(keys, reverse=self.highest_first):
            is_better = self._ahead(self.key, key)
            better_than[key] = so_far = so_far + self._count(connection, uncounted, is_better)
            uncounted = ~is_better
        return better_than, so_far + self._count(connection, uncounted)

    def _at(self, connection: Connection, offset: int, size: int, total: int) -> list[Any]:
        """Returns a page's tiebreaks, skipping rows from the nearer end of the board."""
        if size <= 0:
            return []
        below = total - offset - size
        listed = self._listed(from_the_top=offset <= below)
        return list(connection.scalars(listed.offset(min(offset, below)).limit(size)))

    def _around(self, connection: Connection, row: Row[Any], above: int, size: int) -> list[Any]:
        """Returns a page's tiebreaks, reading outwards from `row`."""
        is_above = self._ahead(tuple_(self.key, self.tiebreak), self._position(row))
        upwards = self._listed(from_the_top=False).where(is_above).limit(above)
        downwards = self._listed(from_the_top=True).where(~is_above).limit(size - above)
        return [*connection.scalars(upwards), *connection.scalars(downwards)]

    def _entries(self, connection: Connection, tiebreaks: list[Any], offset: int) -> list[Placed]:
        if not tiebreaks:
            return []
        rows = connection.execute(self.details.where(self.tiebreak.in_(tiebreaks))).all()
        if len(rows) != len(tiebreaks):
            raise ValueError(f"`details` must give one row for each {self.tiebreak}")
        ordered = sorted(rows, key=self._position, reverse=self.highest_first)
        place = offset + 1 - (self._tied_ahead(connection, ordered[0]) if offset else 0)
        entries: list[Placed] = []
        for position, row in enumerate(ordered, offset + 1):
            if entries and self._key_of(row) != self._key_of(entries[-1].row):
                place = position
            entries.append(Placed(place, row))
        return entries

    def _row_of(self, connection: Connection, player: str | None) -> Row[Any] | None:
        if player is None:
            return None
        return connection.execute(self.details.where(self.on_board, self.player == player)).first()

    def _tied_ahead(self, connection: Connection, row: Row[Any]) -> int:
        key, tiebreak = self._position(row)
        return self._count(connection, self.key == key, self._ahead(self.tiebreak, tiebreak))

    def _count(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        counted = select(func.count()).where(self.on_board, *conditions)
        return connection.execute(counted).scalar_one()

    def _listed(self, *, from_the_top: bool) -> Select[Any]:
        descending = self.highest_first == from_the_top
        order = (column.desc() if descending else column for column in (self.key, self.tiebreak))
        return select(self.tiebreak).where(self.on_board).order_by(*order)

    def _ahead(self, column: ColumnElement[Any], value: object) -> ColumnElement[bool]:
        return column > value if self.highest_first else column < value

    def _key_of(self, row: Row[Any]) -> int:
        return self._position(row)[0]

    def _position(self, row: Row[Any]) -> tuple[int, int | str]:
        values = row._mapping
        return values[self.key], values[self.tiebreak]
