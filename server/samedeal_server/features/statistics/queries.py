"""Sums up a player's results in one game, by week and as runs of wins.

The rows of a long history never pass through Python, where they would hold up the races.
"""

from datetime import UTC, date, datetime, time, timedelta
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, String, Subquery, case, cast, func, select

from samedeal_engine.solver.proof import Grade
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import deals, races, results
from samedeal_server.features.leaderboards.rules import period_start
from samedeal_server.rooms.store.visibility import hidden_races

WEEKS: Final = 26

_IS_WON: Final = results.c.state == "won"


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
    games = _counted_games(player_id, viewer_id, game, grade)
    last_at = connection.scalar(select(games.c.ended_at).order_by(games.c.id.desc()).limit(1))
    if last_at is None:
        return WeeklyProgress(0, 0, 0, 0, [])
    last_week = period_start("week", last_at.date())
    since = datetime.combine(last_week - timedelta(weeks=WEEKS - 1), time(), UTC)
    in_order = select(*games.c["id", "won", "ended_at"]).order_by(games.c.id).subquery()
    # One digit for each game makes a short text, which is quicker than numbering the runs in SQL.
    digits = func.aggregate_strings(cast(in_order.c.won, String), "")
    first_shown = func.min(in_order.c.id).filter(in_order.c.ended_at >= since)
    outcomes, first_id = connection.execute(select(digits, first_shown)).one()
    runs = list(map(len, outcomes.split("0")))
    weeks = _weeks(connection, select(games).where(games.c.id >= first_id).subquery(), last_week)
    return WeeklyProgress(len(outcomes), sum(runs), runs[-1], max(runs), weeks)


def _counted_games(
    player_id: str, viewer_id: str | None, game: str, grade: Grade | None
) -> Subquery:
    games = (
        select(
            results.c.id,
            results.c.ended_at,
            case((_IS_WON, 1), else_=0).label("won"),
            case((_IS_WON & ~races.c.hinted, results.c.time_ms)).label("time_ms"),
        )
        .join(races, races.c.id == results.c.race_id)
        .where(results.c.player_id == player_id, results.c.game == game)
        .where(results.c.moves > 0, results.c.held_code.is_(None), races.c.chosen_layout.is_(None))
        .where(results.c.race_id.not_in(hidden_races(player_id, viewer_id)))
    )
    if grade:
        games = games.join(deals, deals.c.id == races.c.deal_id).where(deals.c.grade == grade)
    return games.subquery()


def _weeks(connection: Connection, games: Subquery, last: date) -> list[WeekOfPlay]:
    starts = [last - timedelta(weeks=ago) for ago in range(WEEKS)]
    is_since = [games.c.ended_at >= datetime.combine(start, time(), UTC) for start in starts]
    weeks_ago = case(*((since, ago) for ago, since in enumerate(is_since))).label("ago")
    dated = select(weeks_ago, games.c.won, games.c.time_ms).where(is_since[-1]).subquery()
    fastest_first = func.row_number().over(
        partition_by=dated.c.ago, order_by=dated.c.time_ms.nulls_last()
    )
    timed = func.count(dated.c.time_ms).over(partition_by=dated.c.ago)
    # This picks the middle time of an odd number, and the two middle ones of an even number.
    is_middle = (2 * fastest_first - timed).between(0, 2)
    ranked = select(dated, case((is_middle, dated.c.time_ms)).label("middle_ms")).subquery()
    sums = func.count(), func.sum(ranked.c.won), func.avg(ranked.c.middle_ms)
    rows = connection.execute(
        select(ranked.c.ago, *sums, func.min(ranked.c.time_ms)).group_by(ranked.c.ago)
    )
    found = {
        ago: WeekOfPlay(starts[ago], played, won, None if median is None else round(median), best)
        for ago, played, won, median, best in rows
    }
    return [found.get(ago) or WeekOfPlay(starts[ago]) for ago in range(max(found), -1, -1)]
