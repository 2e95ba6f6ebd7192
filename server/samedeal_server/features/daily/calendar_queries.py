"""Reads a month of one player's dailies, and their streaks."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Final, Literal

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.features.daily.current_queries import current_dailies
from samedeal_server.features.daily.rules import best_streak, featured_game
from samedeal_server.features.daily.streak_queries import runs_reaching
from samedeal_server.features.leaderboards.queries import current_overall_day
from samedeal_server.features.leaderboards.rules import OVERALL, period_end, period_start
from samedeal_server.race.standings import HeldCode

_IN_MONTH: Final = select(challenges.c.id).where(
    challenges.c.game.in_(GAMES), challenges.c.day.between(bindparam("start"), bindparam("end"))
)
_RESULTS: Final = (
    select(challenges.c.day, results.c.game, results.c.state, results.c.held_code, races.c.code)
    .join_from(results, challenges)
    .join(races, races.c.id == results.c.race_id)
    .where(results.c.player_id == bindparam("player"))
    .where(results.c.challenge_id.in_(_IN_MONTH.correlate(None)))
    .order_by(challenges.c.day, results.c.id)
)


class CalendarResult(Struct):
    game: str
    code: str
    outcome: Literal["won", "lost", "held"]
    held_code: HeldCode | None


class CalendarDay(Struct):
    date: dt.date
    featured: str
    results: list[CalendarResult]


class Streak(Struct):
    game: str
    """Is `overall` for the days on which any daily was won."""
    current: int
    best: int


class Calendar(Struct):
    today: dt.date
    first: dt.date | None
    """Holds the day of the server's first daily."""
    days: list[CalendarDay]
    streaks: list[Streak]


def calendar(
    connection: Connection, day: dt.date | None, viewer: str | None, now: dt.datetime
) -> Calendar:
    """Reads the month that contains `day`, which is today by default."""
    hold_snapshot(connection)
    today = current_overall_day(connection, now)
    start, end = period_start("month", day or today), period_end("month", day or today)
    dates = [start.replace(day=number) for number in range(1, end.day + 1)]
    days = [CalendarDay(each, featured_game(each), []) for each in dates]
    earliest = select(challenges.c.day).where(challenges.c.day.is_not(None))
    first = connection.scalar(earliest.order_by(challenges.c.day).limit(1))
    if viewer is None:
        return Calendar(today, first, days, [])

    of_month = connection.execute(_RESULTS, {"player": viewer, "start": start, "end": end})
    for row in of_month:
        days[row.day.day - 1].results.append(
            CalendarResult(
                row.game,
                row.code,
                "held" if row.held_code else "won" if row.state == "won" else "lost",
                row.held_code,
            )
        )
    return Calendar(today, first, days, _streaks(connection, viewer, now))


def _streaks(connection: Connection, player: str, now: dt.datetime) -> list[Streak]:
    [current] = current_dailies(connection, [player], now)
    runs = runs_reaching(connection, [player], dt.date.min)[player]
    return [
        Streak(name, current.streak(name), best_streak(runs[name], current.undecided(name)))
        for name in (OVERALL, *GAMES)
    ]
