"""Sums up a player's results in one game, by week and as runs of wins.

A long history is read in one pass, and comes back as a few strings. As rows it would keep Python
busy, and hold up the races.
"""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, islice
from statistics import median
from typing import Any, Final

from msgspec import Struct, json
from sqlalchemy import Connection, Select, String, bindparam, case, cast, exists, func, select

from samedeal_engine.solver.proof import Grade
from samedeal_server.db.reads import PreparedRead
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import deals, races, results
from samedeal_server.features.leaderboards.rules import period_start
from samedeal_server.rooms.store.visibility import hidden_races

WEEKS: Final = 26

_LOST: Final = -2
_HINTED: Final = -1
_PLAYER: Final = bindparam("player", type_=String)
_IS_WON: Final = results.c.state == "won"
# A ranked result is neither hinted nor of a layout, so most results need no look at their race.
_IN_RACE: Final = exists().where(races.c.id == results.c.race_id).correlate(results)
_IS_HINTED: Final = case((results.c.ranked, False), else_=_IN_RACE.where(races.c.hinted))
_IS_DEALT: Final = results.c.ranked | _IN_RACE.where(races.c.chosen_layout.is_(None))
_COUNTED: Final = (
    select(results.c.ended_at)
    .where(results.c.player_id == _PLAYER, results.c.game == bindparam("game"))
    .where(results.c.moves > 0, results.c.held_code.is_(None), _IS_DEALT)
    .where(results.c.race_id.not_in(hidden_races(_PLAYER, bindparam("viewer", type_=String))))
)
_OF_GRADE: Final = _COUNTED.where(
    _IN_RACE.where(deals.c.id == races.c.deal_id, deals.c.grade == bindparam("grade"))
)


def _last_and_all(counted: Select[Any]) -> tuple[PreparedRead, PreparedRead]:
    """Selects the last game's time, and a digit for each game with the recent days and outcomes."""
    outcome = case((~_IS_WON, _LOST), (_IS_HINTED, _HINTED), else_=results.c.time_ms)
    in_order = counted.add_columns(outcome.label("outcome")).order_by(results.c.id)
    games = in_order.subquery().c
    digits = func.aggregate_strings(case((games.outcome == _LOST, "0"), else_="1"), "")
    day = func.substr(cast(games.ended_at, String), 1, 10)  # SQLite's `date` is slower.
    days, outcomes = (
        func.aggregate_strings(cast(column, String), ",").filter(
            games.ended_at >= bindparam("since")
        )
        for column in (day, games.outcome)
    )
    last = counted.order_by(results.c.id.desc()).limit(1)
    return PreparedRead(last), PreparedRead(select(digits, days, outcomes))


_ANY_GRADE: Final = _last_and_all(_COUNTED)
_ONE_GRADE: Final = _last_and_all(_OF_GRADE)


class WeekOfPlay(Struct):
    start: date
    """A week starts on Monday, in UTC."""
    played: int = 0
    won: int = 0
    median_ms: int | None = None
    """Only wins without a hint have a time."""
    best_ms: int | None = None


class WeeklyProgress(Struct):
    """This leaves out games without a move, held results, and layouts, which may be half played."""

    played: int
    won: int
    current_run: int
    longest_run: int
    weeks: list[WeekOfPlay]
    """Holds up to 26 weeks in a row, oldest first, which end with the player's last game."""


def progress(
    connection: Connection, player_id: str, viewer_id: str | None, game: str, grade: Grade | None
) -> WeeklyProgress:
    hold_snapshot(connection)
    last, everything = _ONE_GRADE if grade else _ANY_GRADE
    asked = {"player": player_id, "viewer": viewer_id, "game": game, "grade": grade}
    last_at = last.run(connection, asked).scalar()
    if last_at is None:
        return WeeklyProgress(0, 0, 0, 0, [])
    last_week = period_start("week", last_at.date())
    since = datetime.combine(last_week - timedelta(weeks=WEEKS - 1), time(), UTC)
    digits, days, outcomes = everything.run(connection, asked | {"since": since}).one()
    runs = list(map(len, digits.split("0")))

    by_week = defaultdict[date, list[int]](list)
    in_order = iter(json.decode(f"[{outcomes}]"))
    for day, games in groupby(days.split(",")):
        week = min(period_start("week", date.fromisoformat(day)), last_week)
        by_week[week].extend(islice(in_order, len(list(games))))
    count = (last_week - min(by_week)).days // 7 + 1
    starts = (last_week - timedelta(weeks=ago) for ago in reversed(range(count)))
    weeks = [_week(start, by_week[start]) for start in starts]
    return WeeklyProgress(len(digits), sum(runs), runs[-1], max(runs), weeks)


def _week(start: date, outcomes: list[int]) -> WeekOfPlay:
    lost = outcomes.count(_LOST)
    times = sorted(outcomes)[lost + outcomes.count(_HINTED) :]
    figures = (round(median(times)), times[0]) if times else (None, None)
    return WeekOfPlay(start, len(outcomes), len(outcomes) - lost, *figures)
