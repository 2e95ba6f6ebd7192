"""Times storing results, which holds up the moves of every race in the same commit.

    python -m bench.results [--database URL]

It uses the larger database of `bench.leaderboards`, and rolls back what it has stored.
"""

import itertools
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from typing import Final

import click
from sqlalchemy import Connection, exists, func, insert, select

from bench.past_year import BIG_GAME, filled, vacuum
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, races, seats
from samedeal_server.mounted import HOOKS
from samedeal_server.race.config import Challenge, RaceConfig
from samedeal_server.race.events import (
    DealOpened,
    Event,
    GameEnded,
    RaceFinished,
    RecordCheckpointed,
)
from samedeal_server.race.points import points_for_win
from samedeal_server.race.standings import Standing, rank_key
from samedeal_server.rooms.store.events import store_events

RESULTS: Final = 1_000_000
CROWD: Final = 128
RUNS: Final = {2: 21, CROWD: 5}
"""Gives the number of runs for each number of results in a commit."""


@click.command(help="Time storing won dailies and rated races, without the commit itself.")
@click.option(
    "--database", "url", metavar="URL", default=f"sqlite:///bench-{RESULTS}.db", show_default=True
)
def main(url: str) -> None:
    try:
        now = datetime.combine(filled(url, RESULTS), datetime.max.time(), UTC)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    with closing(Database(url)) as database, database.engine.connect() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        games = _Games(connection, now)
        for (name, play), (size, runs) in itertools.product(
            {"won dailies": games.dailies, "rated races": games.rated}.items(), RUNS.items()
        ):
            times = []
            for _ in range(runs):
                events, began = list(play(size)), time.perf_counter()
                store_events(connection, events, now, HOOKS.run)
                times.append((time.perf_counter() - began) * 1000)
            click.echo(f"{statistics.median(times):8.1f} ms for {size} results of {name}")
        connection.rollback()
        if not database.is_sqlite:
            vacuum(database)  # The dead rows would slow the next benchmark.


class _Games:
    """Adds races that have started, and yields the events that end them."""

    def __init__(self, connection: Connection, now: datetime) -> None:
        self._connection, self._now, self._pick = connection, now, random.Random(1)
        today = select(challenges).filter_by(game=BIG_GAME, day=now.date())
        daily = connection.execute(today).one()
        self._daily = Challenge(daily.id, daily.day, daily.closes_at, daily.par_ms)
        entered = exists().where(races.c.host_id == players.c.id, races.c.challenge_id == daily.id)
        self._players = iter(connection.scalars(select(players.c.id).where(~entered)).all())
        self._ids = itertools.count(connection.execute(select(func.max(races.c.id))).one()[0] + 1)

    def dailies(self, results: int) -> Iterator[Event]:
        for player in itertools.islice(self._players, results):
            terms = {"host": player, "seats": 1, "time_limit": 3600, "challenge": self._daily}
            yield from self._race(RaceConfig(kind="daily", game=BIG_GAME, **terms), [player])

    def rated(self, results: int) -> Iterator[Event]:
        for _ in range(results // 2):
            pair = list(itertools.islice(self._players, 2))
            terms = {"host": pair[0], "seats": 2, "time_limit": 3600}
            yield from self._race(RaceConfig(kind="quick_match", game=BIG_GAME, **terms), pair)

    def _race(self, config: RaceConfig, seated: list[str]) -> Iterator[Event]:
        id_, daily = next(self._ids), config.challenge
        race = {"id": id_, "code": str(id_), "kind": config.kind, "game": config.game}
        race |= {"host_id": config.host, "challenge_id": daily and daily.id, "time_limit": 3600}
        race |= {"round": 1, "status": "started", "sealed": True, "ranked": True}
        self._connection.execute(insert(races), race | {"created_at": self._now})
        times = sorted(self._pick.randrange(60_000, 900_000) for _ in seated)
        for seat, (player, ms) in enumerate(zip(seated, times, strict=True)):
            taken = {"race_id": id_, "number": seat, "player_id": player, "record": b""}
            self._connection.execute(insert(seats), taken)
            standing = Standing(player, player, "won", None, 52, 99, ms, None)
            key = rank_key(won=True, score=52, score_ms=ms, moves=99)
            points = points_for_win(ms, daily.par_ms) if daily else None
            yield RecordCheckpointed(id_, seat, bytes(700))
            yield GameEnded(id_, seat, config, standing, key, True, points, None)
        yield RaceFinished(id_, {seat: seat + 1 for seat in range(len(seated))}, 0, config)
        if not daily:
            yield DealOpened(id_, None, True)


if __name__ == "__main__":
    main()
