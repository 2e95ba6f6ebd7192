"""Reads a day's dailies as one player sees them, and the archive."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from collections.abc import Collection, Sequence
from math import ceil
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Select, bindparam, select

from samedeal_engine.deals import Deal, commitment
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import Grade
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, deals, races, results
from samedeal_server.features.challenges.queries import day_end
from samedeal_server.features.daily.current_queries import (
    CurrentDailies,
    current_dailies,
    public_dailies,
)
from samedeal_server.features.daily.distribution_queries import TALLIES, day_figures
from samedeal_server.features.daily.rules import share_text
from samedeal_server.features.leaderboards.queries import on_day_board
from samedeal_server.race.messages import Status
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing
from samedeal_server.rooms.store.results import stored_standing

_TOP: Final = (
    select(results.c.race_id)
    .where(on_day_board(challenges.c.id))
    .order_by(results.c.rank_key, results.c.id)
    .limit(1)
    .correlate(challenges)
)
_BEST: Final = select(races.c.code).where(races.c.id == _TOP.scalar_subquery()).scalar_subquery()
_ARCHIVE: Final[Select[Any]] = (
    select(*challenges.c["id", "day"], deals.c.seed, deals.c.grade, _BEST.label("best"), *TALLIES)
    .join_from(challenges, deals)
    .where(challenges.c.game == bindparam("game"), challenges.c.state == "archived")
    .where(challenges.c.day < bindparam("before"))
    .order_by(challenges.c.day.desc())
    .limit(bindparam("limit"))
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


class PagesWanted(Struct, frozen=True):
    games: Collection[str]
    viewer: Player | None
    now: dt.datetime
    site_name: str


def daily_pages(
    connection: Connection, batch: Sequence[PagesWanted], day: dt.date | None = None
) -> list[list[DailyPage]]:
    """Returns the pages that each request wants of the day, which is today by default.

    A batch takes three statements at most, so a crowd on the home page holds up no other read.
    An unfinished attempt has no standing here, because only its room knows it.
    """
    now, viewers = batch[-1].now, [wanted.viewer.id for wanted in batch if wanted.viewer]
    own = iter(current_dailies(connection, viewers, now, day, with_places=True) if viewers else ())
    public = public_dailies(connection, now, day) if len(viewers) < len(batch) else None
    pages = []
    for wanted in batch:
        current = public if public and not wanted.viewer else next(own)
        pages.append([_daily_page(current, game, wanted, now, day) for game in wanted.games])
    return pages


def archived_days(
    connection: Connection, game: str, before: dt.date | None, limit: int, seed: str | None = None
) -> list[ArchivedDay]:
    hold_snapshot(connection)
    days = _ARCHIVE if seed is None else _ARCHIVE.where(deals.c.seed == seed)
    asked = {"game": game, "before": before or dt.date.max, "limit": limit}
    rows = connection.execute(days, asked).all()
    return [
        ArchivedDay(
            row.day,
            Deal(seed=row.seed),
            commitment(game, row.seed),
            row.grade,
            best=row.best,
            **asdict(figures),
        )
        for row, figures in zip(rows, day_figures(connection, rows), strict=True)
    ]


def _daily_page(
    current: CurrentDailies, game: str, wanted: PagesWanted, now: dt.datetime, day: dt.date | None
) -> DailyPage:
    today, viewer = current.today[game], wanted.viewer
    day = day or today
    next_at, row = day_end(today), current.rows[game].get(day)
    page = DailyPage(game, day, next_at, ceil((next_at - now).total_seconds()))
    page.players = row.players if row else 0
    if viewer is None:
        return page

    attempt = row if row and row.code else None
    page.streak = current.streak(game, day) if attempt or day == today else 0
    earlier = [each for each in current.running(game).items() if each[0] < today]
    page.left_running = max(earlier)[1] if earlier else None
    if attempt and attempt.status == "finished":
        place, points = (None, None) if attempt.held_code else (attempt.ahead + 1, attempt.points)
        standing = stored_standing(attempt, viewer.name, place)
        figures = attempt.points, page.players, page.streak
        share = share_text(wanted.site_name, GAMES[game], day, standing, *figures)
        page.attempt = Attempt(attempt.code, "finished", standing, points, share)
    elif attempt:
        page.attempt = Attempt(attempt.code, "lobby" if attempt.status == "lobby" else "running")
    return page
