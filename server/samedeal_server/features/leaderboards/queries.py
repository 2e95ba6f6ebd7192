"""Reads a day's leaderboard from the results, and the longer ones from the totals."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.db.tables.rankings import totals
from samedeal_server.features.challenges.queries import current_day
from samedeal_server.features.leaderboards.count_queries import BOARD_COUNTS
from samedeal_server.features.leaderboards.filters import EVERYONE, BoardFilter
from samedeal_server.features.leaderboards.ranking import Placed, Ranking, Window, name_and_claim
from samedeal_server.features.leaderboards.rules import (
    OVERALL,
    Board,
    Period,
    period_end,
    period_start,
)
from samedeal_server.race.standings import Standing
from samedeal_server.rooms.store.results import HOLD_COLUMNS, stored_standing


class DayEntry(Standing, frozen=True, kw_only=True):
    claimed: bool
    points: int
    code: str
    """Holds the code of the attempt's race."""


class DayBoard(Struct):
    date: dt.date
    total: int
    offset: int
    entries: list[DayEntry]
    you: DayEntry | None
    archived: bool = False
    """Is true once the deal is open, so that each entry has a replay."""


class PeriodEntry(Struct):
    player: str
    name: str
    claimed: bool
    place: int
    points: int
    played: int
    won: int


class PeriodBoard(Struct):
    period: Period
    start: dt.date | None
    end: dt.date | None
    total: int
    offset: int
    entries: list[PeriodEntry]
    you: PeriodEntry | None


def current_overall_day(connection: Connection, now: dt.datetime) -> dt.date:
    """Returns the day of the current dailies. They close together, so any game can say."""
    return current_day(connection, next(iter(GAMES)), now)


def on_day_board(challenge_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return (results.c.challenge_id == challenge_id) & results.c.held_code.is_(None)


def day_ranking(challenge_id: ColumnElement[int], counts: ColumnElement[bool]) -> Ranking:
    code = select(races.c.code).where(races.c.id == results.c.race_id).scalar_subquery()
    return Ranking(
        details=select(*STANDING_COLUMNS, *results.c["id", "rank_key", "points"]).add_columns(
            *name_and_claim(results.c.player_id), code.label("code")
        ),
        on_board=on_day_board(challenge_id),
        counts=counts,
        player=results.c.player_id,
        key=results.c.rank_key,
        tiebreak=results.c.id,
        highest_first=False,
    )


STANDING_COLUMNS: Final = results.c[
    ("player_id", "state", "score", "moves", "time_ms", *HOLD_COLUMNS)
]
DAY_RANKING: Final = day_ranking(bindparam("challenge"), BOARD_COUNTS)
_IN_PERIOD: Final = and_(*(totals.c[name] == bindparam(name) for name in Board._fields))
PERIOD_RANKING: Final = Ranking(
    details=select(*totals.c["player_id", "points", "played", "won"])
    .add_columns(*name_and_claim(totals.c.player_id))
    .where(_IN_PERIOD),
    on_board=_IN_PERIOD,
    player=totals.c.player_id,
    key=totals.c.points,
    tiebreak=totals.c.player_id,
    highest_first=True,
)
DAILY: Final = select(*challenges.c["id", "game", "day", "state"]).where(
    challenges.c.game == bindparam("game"), challenges.c.day == bindparam("day")
)


def day_parameters(daily: Row[Any]) -> dict[str, object]:
    """Returns the parameters of `DAY_RANKING` for a row of `challenges`."""
    return {"challenge": daily.id, **Board(daily.game, "day", daily.day)._asdict()}


def begin_page(connection: Connection) -> None:
    """Prepares a transaction to read a page of a board. It must come first."""
    hold_snapshot(connection)
    if connection.dialect.name == "postgresql":
        # A statement's generic plan assumes a board of average size, which is a few rows. It then
        # scans a large board to read one page of it.
        # A place can also look so costly that PostgreSQL spends 0.4 s on compiling its query.
        connection.exec_driver_sql(
            "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL jit = off"
        )


def day_board(
    connection: Connection,
    game: str,
    day: dt.date | None,
    *,
    window: Window,
    viewer: str | None,
    now: dt.datetime,
    board_filter: BoardFilter = EVERYONE,
) -> DayBoard:
    begin_page(connection)
    day = day or current_day(connection, game, now)
    daily = connection.execute(DAILY, {"game": game, "day": day}).first()
    if daily is None:
        return DayBoard(day, 0, window.offset, [], None)
    page = DAY_RANKING.page(connection, day_parameters(daily), window, viewer, board_filter)
    entries = [day_entry(placed) for placed in page.entries]
    you = page.you and day_entry(page.you)
    return DayBoard(day, page.total, page.offset, entries, you, daily.state == "archived")


def period_board(
    connection: Connection,
    game: str,
    period: Period,
    day: dt.date | None,
    *,
    window: Window,
    viewer: str | None,
    now: dt.datetime,
    board_filter: BoardFilter = EVERYONE,
) -> PeriodBoard:
    """Reads a board of totals. `game` may also be `OVERALL`."""
    begin_page(connection)
    if day is None and game == OVERALL:
        day = current_overall_day(connection, now)
    day = day or current_day(connection, game, now)
    start = period_start(period, day)
    which = Board(game, period, start)._asdict()
    page = PERIOD_RANKING.page(connection, which, window, viewer, board_filter)
    return PeriodBoard(
        period=period,
        start=None if period == "all" else start,
        end=None if period == "all" else period_end(period, day),
        total=page.total,
        offset=page.offset,
        entries=[_period_entry(placed) for placed in page.entries],
        you=page.you and _period_entry(page.you),
    )


def day_entry(placed: Placed) -> DayEntry:
    place, row = placed
    standing = stored_standing(row, row.name, place)
    return DayEntry(**asdict(standing), claimed=row.claimed, points=row.points, code=row.code)


def _period_entry(placed: Placed) -> PeriodEntry:
    place, row = placed
    return PeriodEntry(row.player_id, row.name, row.claimed, place, row.points, row.played, row.won)
