"""Reads how people did on one daily, and where one result lies among theirs.

Wins come first on a day's board, in order of time. So every figure here is a count or a position
in the board's index, which leaves out held results.
"""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    Integer,
    Row,
    ScalarSelect,
    Select,
    bindparam,
    func,
    select,
)

from samedeal_server.db.reads import PreparedRead, opaque
from samedeal_server.db.tables.races import results
from samedeal_server.db.tables.rankings import board_counts
from samedeal_server.features.challenges.queries import current_day
from samedeal_server.features.daily.current_queries import BOARD_OF_DAILY
from samedeal_server.features.daily.rules import bin_starts
from samedeal_server.features.leaderboards.count_queries import summed
from samedeal_server.features.leaderboards.filters import BoardFilter
from samedeal_server.features.leaderboards.queries import (
    DAILY,
    DAY_RANKING,
    begin_page,
    day_parameters,
    on_day_board,
)
from samedeal_server.features.leaderboards.rules import BEST_LOSS
from samedeal_server.race.standings import rank_key

_OUTLIER_EVERY: Final = 20
"""The slowest twentieth of the wins do not stretch a histogram. Its last bin takes them in."""


def _count(*conditions: ColumnElement[bool]) -> ScalarSelect[int]:
    on_board = on_day_board(bindparam("challenge"))
    return select(func.count()).where(on_board, *conditions).scalar_subquery()


TALLIES: Final = (
    BOARD_OF_DAILY.size().label("players"),
    summed(board_counts.c.entries, BOARD_OF_DAILY.counts, board_counts.c.bucket < BEST_LOSS).label(
        "won"
    ),
)
"""Count each daily's results and wins, in a query that reads `challenges`."""
_DAILY: Final = DAILY.add_columns(*TALLIES)
_KEY: Final = bindparam("key", type_=BigInteger)
_BETTER_AND_EQUAL: Final = PreparedRead(
    select(DAY_RANKING.ahead_of(_KEY), _count(results.c.rank_key == _KEY))
)
_BETWEEN: Final = select(
    _count(results.c.rank_key >= bindparam("low"), results.c.rank_key < bindparam("high"))
)
_OUTCOMES: Final = select(
    results.c.player_id, results.c.rank_key, results.c.state, results.c.time_ms
)


def two_at(
    columns: Select[Any], challenge_id: ColumnElement[int], position: int | ColumnElement[int]
) -> Select[Any]:
    """Selects the columns of the result at a position of a day's board, and of the next one."""
    in_order = results.c.rank_key, results.c.id
    ids = select(results.c.id).where(on_day_board(challenge_id)).order_by(*in_order)
    two = ids.offset(position).limit(2).correlate_except(results)
    return columns.where(results.c.id.in_(two)).order_by(*in_order)


_TIME: Final = select(results.c.time_ms)
_TIMES: Final = PreparedRead(two_at(_TIME, bindparam("challenge"), opaque("position", Integer)))
_asked: Final = (
    func.unnest(*(opaque(name, ARRAY(BigInteger)) for name in ("challenges", "positions")))
    .table_valued("challenge", "position", with_ordinality="number")
    .render_derived()
)
_ALL_TIMES: Final = PreparedRead(
    select(func.array(two_at(_TIME, _asked.c.challenge, _asked.c.position).scalar_subquery()))
    .order_by(_asked.c.number)
    .select_from(_asked)
)


class DayFigures(Struct):
    players: int = 0
    won: int = 0
    median_ms: int | None = None
    """Holds the median time of the wins."""


class TimeBin(Struct):
    from_ms: int
    to_ms: int | None
    """Is null if the bin also holds all slower wins."""
    count: int


class DayPosition(Struct):
    place: int
    tied: int
    """Counts the others who share the place."""
    ahead_of: int | None
    """Holds the percentage of the others who did worse, rounded down. It is null with no others."""
    bin: int | None
    """Holds the index of the bin that the win is in."""


class PlaceAmong(Struct):
    place: int | None
    players: int
    """The caller is counted too, if they have a place."""


class Distribution(DayFigures, kw_only=True):
    date: dt.date
    bins: list[TimeBin] = []
    you: DayPosition | None = None
    following: PlaceAmong | None = None
    """Is null unless someone whom the caller follows has a result."""


def day_figures(connection: Connection, dailies: Sequence[Row[Any]]) -> list[DayFigures]:
    """Takes rows of `challenges` with their `TALLIES`."""
    found = [DayFigures(daily.players, daily.won) for daily in dailies]
    middles = [(daily.id, (daily.won - 1) // 2) for daily in dailies if daily.won]
    with_wins = (figures for figures in found if figures.won)
    for figures, times in zip(with_wins, _two_times(connection, middles), strict=True):
        figures.median_ms = times[0] if figures.won % 2 else sum(times) // 2
    return found


def distribution(
    connection: Connection, game: str, day: dt.date | None, viewer: str | None, now: dt.datetime
) -> Distribution:
    begin_page(connection)
    day = day or current_day(connection, game, now)
    daily = connection.execute(_DAILY, {"game": game, "day": day}).first()
    if daily is None:
        return Distribution(date=day)
    [figures] = day_figures(connection, [daily])
    found = Distribution(figures.players, figures.won, figures.median_ms, date=day)
    found.bins = _bins(connection, daily.id, figures.won) if figures.won else []
    if viewer is None:
        return found

    followed = BoardFilter(follower=viewer).circle(results.c.player_id)
    circle = connection.execute(_OUTCOMES.where(on_day_board(daily.id), *followed)).all()
    own = next((row for row in circle if row.player_id == viewer), None)
    if any(row is not own for row in circle):
        place = 1 + sum(row.rank_key < own.rank_key for row in circle) if own else None
        found.following = PlaceAmong(place, len(circle))
    if own:
        asked = day_parameters(daily) | {"key": own.rank_key}
        better, equal = _BETTER_AND_EQUAL.run(connection, asked).one()
        worse, others = figures.players - better - equal, figures.players - 1
        ahead_of = 100 * worse // others if others else None
        found.you = DayPosition(better + 1, equal - 1, ahead_of, None)
        if own.state == "won":
            found.you.bin = sum(each.from_ms <= own.time_ms for each in found.bins) - 1
    return found


def _bins(connection: Connection, challenge_id: int, won: int) -> list[TimeBin]:
    ends = [(challenge_id, position) for position in (0, won - 1 - won // _OUTLIER_EVERY)]
    fastest, slow = (times[0] for times in _two_times(connection, ends))
    starts = bin_starts(fastest, slow)
    keys = [rank_key(won=True, score=0, score_ms=ms, moves=0) for ms in (*starts, starts.stop)]
    counts = [
        connection.execute(_BETWEEN, {"challenge": challenge_id, "low": low, "high": high}).one()[0]
        for low, high in pairwise(keys)
    ]
    bins = [TimeBin(ms, ms + starts.step, n) for ms, n in zip(starts, counts, strict=True)]
    if slower := won - sum(counts):
        bins[-1] = TimeBin(starts[-1], None, counts[-1] + slower)
    return bins


def _two_times(connection: Connection, wanted: Sequence[tuple[int, int]]) -> list[Sequence[int]]:
    """Returns the times at and after each position, which is paired with its challenge's id."""
    if wanted and connection.dialect.name == "postgresql":
        ids, positions = map(list, zip(*wanted, strict=True))
        return list(
            _ALL_TIMES.run(connection, {"challenges": ids, "positions": positions}).scalars()
        )
    # SQLite allows no column in an OFFSET, but it has no round trips to save either.
    asked = ({"challenge": id_, "position": position} for id_, position in wanted)
    return [_TIMES.run(connection, each).scalars().all() for each in asked]
