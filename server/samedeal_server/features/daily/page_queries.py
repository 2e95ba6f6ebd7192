"""Reads a day's dailies as one player sees them, and the archive."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from collections.abc import Iterable
from math import ceil
from typing import Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, select

from samedeal_engine.deals import Deal, commitment
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import Grade
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, deals, races, results
from samedeal_server.features.challenges.queries import current_day, day_end
from samedeal_server.features.daily.distribution_queries import day_figures
from samedeal_server.features.daily.rules import share_text
from samedeal_server.features.daily.streak_queries import streak
from samedeal_server.features.leaderboards.queries import day_ranking, on_day_board
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.race.messages import Status
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing
from samedeal_server.rooms.store.results import stored_standing

_ATTEMPT: Final = (
    select(races.c.code, races.c.status, results)
    .outerjoin(results, results.c.race_id == races.c.id)
    .where(races.c.host_id == bindparam("player"), races.c.challenge_id == bindparam("challenge"))
)
_RUNNING: Final = (
    select(races.c.code)
    .where(races.c.host_id == bindparam("player"), races.c.challenge_id == challenges.c.id)
    .where(races.c.status == "started")
    .scalar_subquery()
)
# This uses a subquery, because for a join PostgreSQL reads all of the player's races first.
_LEFT_RUNNING: Final = (
    select(_RUNNING)
    .select_from(challenges)
    .where(challenges.c.game == bindparam("game"), challenges.c.day < bindparam("today"))
    .where(challenges.c.state.in_(("open", "closed")))
    .order_by(challenges.c.day.desc())
)


class Attempt(Struct):
    code: str
    status: Status
    standing: Standing | None = None
    points: int | None = None
    share: str | None = None


class DailyPage(Struct):
    game: str
    date: dt.date
    next_at: dt.datetime
    next_in: int
    """Holds the seconds until `next_at`, for a device whose clock may be wrong."""
    players: int = 0
    attempt: Attempt | None = None
    streak: int | None = None
    left_running: str | None = None
    """Holds the code of the caller's attempt from before midnight, while it can be resumed."""


class ArchivedDay(Struct):
    date: dt.date
    deal: Deal
    commitment: str
    grade: Grade
    players: int
    best: str | None
    """Holds the code of the attempt at the top of the day's leaderboard."""
    won: int
    median_ms: int | None
    """Holds the median time of the wins."""


def daily_pages(
    connection: Connection,
    games: Iterable[str],
    viewer: Player | None,
    now: dt.datetime,
    day: dt.date | None = None,
) -> list[DailyPage]:
    """Returns each game's page for the day, which is today by default.

    An unfinished attempt has no standing here, because only its room knows it.
    """
    hold_snapshot(connection)
    return [_daily_page(connection, game, viewer, now, day) for game in games]


def archived_days(
    connection: Connection, game: str, before: dt.date | None, limit: int, seed: str | None = None
) -> list[ArchivedDay]:
    hold_snapshot(connection)
    top = (
        select(results.c.race_id)
        .where(on_day_board(challenges.c.id))
        .order_by(results.c.rank_key, results.c.id)
        .limit(1)
        .correlate(challenges)
    )
    best = select(races.c.code).where(races.c.id == top.scalar_subquery()).scalar_subquery()
    days = (
        select(challenges.c.id, challenges.c.day, deals.c.seed, deals.c.grade, best.label("best"))
        .join(deals)
        .where(challenges.c.game == game, challenges.c.state == "archived")
        .where(challenges.c.day < (before or dt.date.max))
        .order_by(challenges.c.day.desc())
        .limit(limit)
    )
    if seed is not None:
        days = days.where(deals.c.seed == seed)
    return [
        ArchivedDay(
            row.day,
            Deal(seed=row.seed),
            commitment(game, row.seed),
            row.grade,
            best=row.best,
            **asdict(day_figures(connection, row.id)),
        )
        for row in connection.execute(days).all()
    ]


def _daily_page(
    connection: Connection, game: str, viewer: Player | None, now: dt.datetime, day: dt.date | None
) -> DailyPage:
    today = current_day(connection, game, now)
    day = day or today
    next_at = day_end(today)
    page = DailyPage(game, day, next_at, ceil((next_at - now).total_seconds()))
    if viewer:
        page.streak = streak(connection, viewer.id, game, today) if day == today else 0
        asked = {"player": viewer.id, "game": game, "today": today}
        page.left_running = connection.scalar(_LEFT_RUNNING, asked)
    challenge_id = connection.scalar(select(challenges.c.id).filter_by(game=game, day=day))
    if challenge_id is None:
        return page

    board = day_ranking(challenge_id).page(
        connection, Window(limit=0), viewer.id if viewer else None
    )
    page.players = board.total
    if viewer is None:
        return page
    row = connection.execute(_ATTEMPT, {"player": viewer.id, "challenge": challenge_id}).first()
    if row and day != today:
        page.streak = streak(connection, viewer.id, game, day)
    if row and row.status == "finished":
        standing = stored_standing(row, viewer.name, board.you and board.you.place)
        share = share_text(GAMES[game], day, standing, row.points, board.total, page.streak or 0)
        points = None if row.held_code else row.points
        page.attempt = Attempt(row.code, "finished", standing, points, share)
    elif row:
        page.attempt = Attempt(row.code, "lobby" if row.status == "lobby" else "running")
    return page
