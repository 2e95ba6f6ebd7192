"""Times every leaderboard and history query, at 100,000 and at a million results.

    python -m bench.leaderboards [--database URL] [--only TEXT]

`bench.past_year` describes the data, which is kept for the next run.
"""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import partial
from typing import Final, NamedTuple

import click
import msgspec
import psutil
from sqlalchemy import Connection, func, select

from bench.past_year import BIG_GAME, CLUB, GRINDER, REGULAR, RIVAL, filled
from samedeal_engine.rules import GAMES
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.clubs.member_queries import member_ids
from samedeal_server.features.daily.calendar_queries import calendar
from samedeal_server.features.daily.distribution_queries import distribution
from samedeal_server.features.daily.page_queries import PagesWanted, archived_days, daily_pages
from samedeal_server.features.daily.recap_queries import recap
from samedeal_server.features.leaderboards.filters import EVERYONE, BoardFilter
from samedeal_server.features.leaderboards.queries import (
    DayBoard,
    PeriodBoard,
    day_board,
    period_board,
)
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.features.leaderboards.rules import OVERALL, periods_of
from samedeal_server.features.profiles.match_queries import match_history
from samedeal_server.features.profiles.queries import history, stats, versus
from samedeal_server.features.profiles.unfinished_queries import unfinished_races
from samedeal_server.features.ratings.ladder_queries import Ladder, ladder
from samedeal_server.features.statistics.queries import progress
from samedeal_server.race.seat import Player

SIZES: Final = (100_000, 1_000_000)
RUNS: Final = 21
WARM_UP_RUNS: Final = 11
"""The driver prepares a statement after five runs, and PostgreSQL keeps a plan after five more."""
QUICK_MS: Final = 10
OTHER_MS: Final = 50
MAX_GROWTH: Final = 2
"""A query whose target is `QUICK_MS` may take this many times as long on ten times the results."""

Query = Callable[[Connection], object]


class Case(NamedTuple):
    name: str
    target_ms: int
    query: Query


class Timing(NamedTuple):
    target_ms: int
    median_ms: float
    cpu_ms: float


@click.command(help="Time the leaderboard and history queries. Fails if one misses its target.")
@click.option(
    "--database",
    "url",
    metavar="URL",
    default="sqlite:///bench-{results}.db",
    show_default=True,
    help="{results} stands for 100000 and 1000000. An empty database is filled, and kept.",
)
@click.option("--only", metavar="TEXT", default="", help="Time the rows whose names contain this.")
def main(url: str, only: str) -> None:
    if "{results}" not in url:
        raise click.BadParameter("it must contain {results}", param_hint="--database")
    try:
        rows = timings(url, only)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Milliseconds with the answer's encoding: the median of {RUNS} runs, and mean CPU")
    click.echo(f"{'':48}{SIZES[0]:10,}{'CPU':>7}{SIZES[1]:11,}{'CPU':>7}{'target':>8}")
    misses = 0
    for name, (before, (target, median, cpu)) in rows.items():
        has_grown = target == QUICK_MS and median > MAX_GROWTH * before.median_ms
        miss = "  too slow" if median > target else "  grows too much" if has_grown else ""
        misses += bool(miss)
        figures = f"{before.median_ms:10.1f}{before.cpu_ms:7.1f}{median:11.1f}{cpu:7.1f}{target:8}"
        click.echo(f"{name:48}{figures}{miss}")
    if misses:
        raise click.ClickException(f"{misses} of the queries missed their targets")


def timings(url: str, only: str) -> dict[str, list[Timing]]:
    """Times each case at both sizes before the next, since a machine's speed drifts."""
    with ExitStack() as stack:
        by_size = []
        for size in SIZES:
            own_url = url.replace("{results}", str(size))
            now = datetime.combine(filled(own_url, size), datetime.max.time(), UTC)
            database = stack.enter_context(closing(Database(own_url)))
            by_size.append([(database, c) for c in _cases(database, now) if only in c.name])
        return {
            pair[0][1].name: [_timing(database, case) for database, case in pair]
            for pair in zip(*by_size, strict=True)
        }


def _timing(database: Database, case: Case) -> Timing:
    for _ in range(WARM_UP_RUNS):
        _milliseconds(database, case.query)
    before = _cpu_seconds(database)
    times = [_milliseconds(database, case.query) for _ in range(RUNS)]
    cpu = (_cpu_seconds(database) - before) * 1000 / RUNS
    return Timing(case.target_ms, statistics.median(times), cpu)


def _milliseconds(database: Database, query: Query) -> float:
    began = time.perf_counter()
    with database.transaction(writes=False) as connection:
        msgspec.json.encode(query(connection))
    return (time.perf_counter() - began) * 1000


def _cpu_seconds(database: Database) -> float:
    """Returns the CPU time used so far, with PostgreSQL's if that runs on this machine."""
    if database.is_sqlite:
        return time.process_time()
    with database.transaction(writes=False) as connection:
        pid = connection.execute(select(func.pg_backend_pid())).scalar_one()
    if not psutil.pid_exists(pid) or psutil.Process(pid).name() != "postgres":
        return math.nan
    used = psutil.Process(pid).cpu_times()
    return time.process_time() + used.user + used.system


def _cases(database: Database, now: datetime) -> Iterator[Case]:
    yield from _on_board(database, "day", partial(day_board, game=BIG_GAME, day=None, now=now))
    for game in (BIG_GAME, OVERALL):
        for period in periods_of(game):
            board = partial(period_board, game=game, period=period, day=None, now=now)
            yield from _on_board(database, f"{game} {period}", board)
    yield from _on_board(database, "ladder", partial(ladder, game=BIG_GAME))

    regular = Player(REGULAR, "Regular")
    home = partial(PagesWanted, GAMES, now=now, site_name="Samedeal")
    past = partial(history, player=regular, viewer=RIVAL, before=None, limit=100)
    matches = partial(match_history, player=REGULAR, viewer=RIVAL, before=None)
    quick: dict[str, Query] = {
        "dailies: for nobody": partial(daily_pages, batch=[home(None)]),
        "dailies: with six places and streaks": partial(daily_pages, batch=[home(regular)]),
        "player: 100 results": partial(past, game=None),
        "player: 100 results in one game": partial(past, game="munger"),
        "player: stats": partial(stats, player=regular, viewer=RIVAL, now=now),
        "player: score against a rival": partial(versus, player=REGULAR, other=RIVAL, viewer=RIVAL),
        "player: 5 matches": partial(matches, rival=None, limit=5),
        "player: matches against a rival": partial(matches, rival=RIVAL, limit=1),
        "player: unfinished races": partial(
            unfinished_races, player_id=REGULAR, before=None, limit=100, now=now
        ),
    }
    weekly = partial(progress, viewer_id=RIVAL, game=BIG_GAME, grade=None)
    other: dict[str, Query] = {
        "histogram": partial(distribution, game=BIG_GAME, day=None, viewer=REGULAR, now=now),
        "recap": partial(recap, day=now.date(), viewer=REGULAR, now=now, mine=True),
        "calendar": partial(calendar, day=None, viewer=REGULAR, now=now),
        "archive, 100 days": partial(archived_days, game=BIG_GAME, before=None, limit=100),
        "weekly progress": partial(weekly, player_id=REGULAR),
        "grinder: weekly progress": partial(weekly, player_id=GRINDER),
        "grinder: stats": partial(stats, player=Player(GRINDER, "Grinder"), viewer=RIVAL, now=now),
    }
    yield from (Case(name, QUICK_MS, query) for name, query in quick.items())
    yield from (Case(name, OTHER_MS, query) for name, query in other.items())


def _on_board(
    database: Database, name: str, board: Callable[..., DayBoard | PeriodBoard | Ladder]
) -> Iterator[Case]:
    def page_at(offset: int) -> DayBoard | PeriodBoard | Ladder:
        with database.transaction(writes=False) as connection:
            return board(connection, window=Window(1, offset), viewer=None)

    total = page_at(0).total
    middle, last = (page_at(offset).entries[0].player for offset in (total // 2, total - 1))
    top, claimed = Window(100), BoardFilter(claimed=True)
    for case, target, window, viewer, board_filter in (
        ("top 100, for the middle", QUICK_MS, top, middle, EVERYONE),
        ("top 100, for the last", QUICK_MS, top, last, EVERYONE),
        ("middle page", OTHER_MS, Window(100, total // 2), last, EVERYONE),
        ("around the last", OTHER_MS, Window(100, around=last), last, EVERYONE),
        ("claimed, middle page", OTHER_MS, Window(100, total // 10), REGULAR, claimed),
        ("500 followed", OTHER_MS, top, REGULAR, BoardFilter(follower=REGULAR)),
        ("club of 500", OTHER_MS, top, REGULAR, BoardFilter(players=member_ids(CLUB))),
    ):
        query = partial(board, window=window, viewer=viewer, board_filter=board_filter)
        yield Case(f"{name}: {case}", target, query)


if __name__ == "__main__":
    main()
