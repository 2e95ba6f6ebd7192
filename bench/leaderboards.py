"""Times every leaderboard and history query on a million results.

    python -m bench.leaderboards [--database URL]

Without a URL it uses a temporary SQLite file. `bench.past_year` describes the data.
"""

import math
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Final

import click
import msgspec
import psutil
from sqlalchemy import Connection, func, inspect, select

from bench.past_year import BIG_GAME, NOW, REGULAR, RIVAL, PastYear
from samedeal_engine.rules import GAMES
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.races import results
from samedeal_server.features.daily.calendar_queries import calendar
from samedeal_server.features.daily.distribution_queries import distribution
from samedeal_server.features.daily.page_queries import archived_days, daily_pages
from samedeal_server.features.daily.recap_queries import recap
from samedeal_server.features.leaderboards.queries import (
    DayBoard,
    PeriodBoard,
    day_board,
    period_board,
)
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.features.leaderboards.rules import OVERALL
from samedeal_server.features.profiles.queries import history, stats, versus
from samedeal_server.features.profiles.unfinished_queries import unfinished_races
from samedeal_server.race.seat import Player

TARGET_MS: Final = 50
RUNS: Final = 21

Query = Callable[[Connection], object]


@click.command(help="Time the leaderboard and history queries. Fails if a median is over 50 ms.")
@click.option("--database", "url", metavar="URL", help="An empty database, which is left filled.")
@click.option("--results", "size", type=click.IntRange(1000, 10**7), default=10**6)
def main(url: str | None, size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            database = Database(url or f"sqlite:///{folder}/bench.db")
            try:
                fill(database, size)
                slowest = report(database)
            finally:
                database.close()
        except StorageError as error:
            raise click.ClickException(str(error)) from None
    if slowest > TARGET_MS:
        raise click.ClickException(f"the slowest query is over {TARGET_MS} ms")


def fill(database: Database, size: int) -> None:
    with database.transaction(writes=False) as connection:
        if inspect(connection).get_table_names():
            raise StorageError(f"{database} has tables; the benchmark needs an empty database")
    click.echo(f"Filling {database}, which takes a few minutes", err=True)
    migrate(database)
    year = PastYear(size)
    with database.transaction(writes=True) as connection:
        year.store_earlier_days(connection)
        year.store_today(connection)
    if not database.is_sqlite:
        vacuum(database)  # Autovacuum does this after each thousand results.
    database.engine.dispose()  # Queries then run with the server's own cache size.


def vacuum(database: Database) -> None:
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")


def report(database: Database) -> float:
    """Returns the slowest median."""
    with database.transaction(writes=False) as connection:
        stored = connection.scalar(select(func.count()).select_from(results))
    click.echo(f"{stored:,} results; milliseconds over {RUNS} runs, with the answer's encoding")
    click.echo(f"{'':60}{'least':>8}{'median':>8}{'most':>8}{'CPU':>8}")
    medians = []
    for name, query in _queries(database).items():
        before = _cpu_seconds(database)
        times = [_milliseconds(database, query) for _ in range(RUNS)]
        cpu = (_cpu_seconds(database) - before) * 1000 / RUNS
        medians.append(statistics.median(times))
        click.echo(f"{name:60}{min(times):8.1f}{medians[-1]:8.1f}{max(times):8.1f}{cpu:8.1f}")
    return max(medians)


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


def _queries(database: Database) -> dict[str, Query]:
    regular = Player(REGULAR, "Regular")
    longer = partial(period_board, game=BIG_GAME, day=None, now=NOW)
    overall = partial(period_board, game=OVERALL, day=None, now=NOW)
    past = partial(history, player=regular, viewer=RIVAL, before=None, limit=100)
    return {
        **_on_board(database, "day", partial(day_board, game=BIG_GAME, day=None, now=NOW)),
        **_on_board(database, "week", partial(longer, period="week")),
        **_on_board(database, "month", partial(longer, period="month")),
        **_on_board(database, "all time", partial(longer, period="all")),
        **_on_board(database, "overall day", partial(overall, period="day")),
        **_on_board(database, "overall week", partial(overall, period="week")),
        **_on_board(database, "overall month", partial(overall, period="month")),
        **_on_board(database, "overall", partial(overall, period="all")),
        "today's histogram": partial(
            distribution, game=BIG_GAME, day=None, viewer=REGULAR, now=NOW
        ),
        "yesterday's recap": partial(recap, day=None, viewer=REGULAR, now=NOW, mine=True),
        "calendar": partial(calendar, day=None, viewer=REGULAR, now=NOW),
        "all the dailies, with streaks": partial(daily_pages, games=GAMES, viewer=regular, now=NOW),
        "archive, 100 days": partial(archived_days, game=BIG_GAME, before=None, limit=100),
        "results, 100": partial(past, game=None),
        "results in one game, 100": partial(past, game="munger"),
        "stats": partial(stats, player=regular, viewer=RIVAL, now=NOW),
        "versus": partial(versus, player=REGULAR, other=RIVAL, viewer=RIVAL),
        "unfinished races": partial(
            unfinished_races, player_id=REGULAR, before=None, limit=100, now=NOW
        ),
    }


def _on_board(
    database: Database, name: str, board: Callable[..., DayBoard | PeriodBoard]
) -> dict[str, Query]:
    def page_at(offset: int) -> DayBoard | PeriodBoard:
        with database.transaction(writes=False) as connection:
            return board(connection, window=Window(1, offset), viewer=None)

    total = page_at(0).total
    middle, last = (page_at(offset).entries[0].player for offset in (total // 2, total - 1))
    cases = {
        "top 100": (Window(100), None),
        "middle page, for the last": (Window(100, total // 2), last),
        "around the last": (Window(100, around=last), last),
        "around the middle, for the last": (Window(100, around=middle), last),
    }
    return {
        f"{name} of {total:,}: {case}": partial(board, window=window, viewer=viewer)
        for case, (window, viewer) in cases.items()
    }


if __name__ == "__main__":
    main()
