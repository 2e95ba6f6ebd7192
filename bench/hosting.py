"""What hosting costs: a club's evening in memory and CPU, and a race on disk.

python -m bench.hosting club [--players 30] [--seconds 60]
python -m bench.hosting disk [--races 200] [--database URL]
python -m bench.hosting backup [--results 200000] [--database URL]
"""

import asyncio
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from itertools import chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click
import psutil
from msgspec.structs import replace

from bench.past_year import filled
from samedeal_client import Action, Client, Connection, Draw, Undo
from samedeal_engine.solver.proof import GRADES, ProvenDeal
from samedeal_server.app import open_server
from samedeal_server.common.clock import Clock
from samedeal_server.common.services import Services
from samedeal_server.db.database import Database
from samedeal_server.features.backups.folder import backups_in
from samedeal_server.features.deals.solver_process import SolverProcess
from samedeal_server.rooms.registry import Rooms
from samedeal_server.settings import Settings

GAME: Final = "candike"
MAX_MEGABYTES: Final = 512
SEATS: Final = 6
ACTIONS_PER_SECOND: Final = 2
ACTIONS_PER_GAME: Final = 120
BACKUP_SECONDS: Final = 1800


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--players", default=30, type=click.IntRange(SEATS, 300))
@click.option("--seconds", default=60, type=click.IntRange(1, 600))
def club(players: int, seconds: int) -> None:
    """Plays on a new server with default settings and one core. Fails if it passes 512 MB."""
    with TemporaryDirectory() as folder, _served(folder) as (server, url):
        waits, cpu_seconds, took = asyncio.run(_evening(server, url, players // SEATS, seconds))
        # The solvers' pages count in full, although they share some with the server.
        megabytes = [p.memory_info().rss / 1e6 for p in (server, *server.children())]
    waits.sort()
    click.echo(
        f"{len(waits)} actions in {took:.0f} s, answered in {waits[len(waits) // 2] * 1000:.0f} ms "
        f"(median) and {waits[len(waits) * 99 // 100] * 1000:.0f} ms (99th percentile)\n"
        f"server: {cpu_seconds / took:.1%} of a core, {megabytes[0]:.0f} MB\n"
        f"with its {len(megabytes) - 1} solvers: {sum(megabytes):.0f} MB"
    )
    if sum(megabytes) > MAX_MEGABYTES or cpu_seconds > took / 2:
        raise click.ClickException(f"that does not fit one core and {MAX_MEGABYTES} MB")


@main.command()
@click.option("--races", default=200, type=click.IntRange(1, 10_000))
@click.option("--database", metavar="URL", help="An empty one.  [default: a temporary SQLite file]")
def disk(races: int, database: str | None) -> None:
    """Measures how much the database grows with each race of two, its deal and indexes included."""
    with TemporaryDirectory() as folder:
        grown = asyncio.run(_growth(database or f"sqlite:///{Path(folder, 'bench.db')}", races))
    click.echo(f"{grown / races / 1000:.1f} KB for two players of {ACTIONS_PER_GAME} actions each")


@main.command()
@click.option("--results", default=200_000, type=click.IntRange(20_000, 2_000_000))
@click.option("--database", metavar="URL", help="An empty one.  [default: a temporary SQLite file]")
def backup(results: int, database: str | None) -> None:
    """Times moves during an automatic backup and after it, with the server on the same one core."""
    with TemporaryDirectory() as folder:
        database = database or f"sqlite:///{Path(folder, 'bench.db')}"
        filled(database, results)
        backups = Path(folder, "backups")
        settings = {"database": database, "backup_folder": str(backups), "pool_size": "1"}
        with _served(folder, **settings) as (_, url):
            during, after, took = asyncio.run(_around_a_backup(url, backups))
        megabytes = (backups / str(backups_in(backups)[-1])).stat().st_size / 1e6
    click.echo(f"A backup of {megabytes:.0f} MB took {took:.0f} s")
    for when, waits in (("during it", sorted(during)), ("after it", sorted(after))):
        median, p99, worst = (1000 * waits[(len(waits) - 1) * n // 100] for n in (50, 99, 100))
        click.echo(
            f"{len(waits)} actions {when}: {median:.1f} ms (median), {p99:.1f} ms (99th "
            f"percentile), {worst:.1f} ms (slowest)"
        )


async def _around_a_backup(url: str, folder: Path) -> tuple[list[float], list[float], float]:
    """Returns the latencies during a backup and for as long after it, and the time that it took."""

    async def play(seat: Connection, is_over: Callable[[], object]) -> list[float]:
        waits = []
        while not is_over():
            for action in _actions(2):
                sent = time.monotonic()
                await seat.play(action)
                waits.append(time.monotonic() - sent)
                await asyncio.sleep(random.uniform(0, 2 / ACTIONS_PER_SECOND))
        return waits

    async def all_play(is_over: Callable[[], object]) -> list[float]:
        return list(chain(*await asyncio.gather(*(play(seat, is_over) for seat in seats))))

    async def until(condition: Callable[[], object]) -> None:
        while not condition():
            await asyncio.sleep(0.1)

    async with asyncio.timeout(BACKUP_SECONDS), AsyncExitStack() as stack:
        # The first backup competes with the solver, which is filling the pool.
        await until(lambda: backups_in(folder))
        tables = [_race(await _guests(url, SEATS)) for _ in range(5)]
        seats = [seat for table in tables for seat in await stack.enter_async_context(table)]
        (folder / str(backups_in(folder)[0])).unlink()  # The server makes another.
        await until(lambda: any(folder.glob("*/*")))
        began = time.monotonic()
        during = await all_play(lambda: backups_in(folder))
        took = time.monotonic() - began
        return during, await all_play(lambda: time.monotonic() > began + 2 * took), took


@contextmanager
def _served(folder: str, **settings: str) -> Iterator[tuple[psutil.Process, str]]:
    command = [sys.executable, "-c", "from samedeal_server.cli.main import main; main()"]
    defaults = {name: v for name, v in os.environ.items() if not name.startswith("SAMEDEAL_")}
    defaults |= {f"SAMEDEAL_{name.upper()}": value for name, value in settings.items()}
    with subprocess.Popen(
        [*command, "serve", "--port=0"], cwd=folder, env=defaults, stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            server = psutil.Process(child.pid)
            if hasattr(server, "cpu_affinity"):  # macOS lacks it.
                server.cpu_affinity(server.cpu_affinity()[:1])
            assert child.stdout is not None
            yield server, re.findall(r"http://\S+", child.stdout.readline())[0]
        finally:
            child.terminate()


async def _evening(
    server: psutil.Process, url: str, races: int, seconds: int
) -> tuple[list[float], float, float]:
    """Returns each action's latency, the server's CPU seconds and the elapsed seconds."""
    waits: list[float] = []

    async def play(seat: Connection, delay: float) -> None:
        await asyncio.sleep(delay)
        for action in _actions(seconds * ACTIONS_PER_SECOND):
            sent = time.monotonic()
            await seat.play(action)
            waits.append(time.monotonic() - sent)
            await asyncio.sleep(1 / ACTIONS_PER_SECOND - (time.monotonic() - sent))

    async with AsyncExitStack() as stack:
        (learner,) = await _guests(url, 1)
        async with _race([learner]) as (practice,):
            await learner.hint(practice.race.code)  # This starts the second solver.
        tables = [_race(await _guests(url, SEATS)) for _ in range(races)]
        seats = [seat for table in tables for seat in await stack.enter_async_context(table)]
        cpu_before, began = sum(server.cpu_times()[:2]), time.monotonic()
        await asyncio.gather(*(play(seat, n / len(seats)) for n, seat in enumerate(seats)))
        return waits, sum(server.cpu_times()[:2]) - cpu_before, time.monotonic() - began


class _OneProofEach:
    """A proof takes the same room whichever deal it is of, so each game is solved once."""

    def __init__(self) -> None:
        self._solver, self._grades = SolverProcess(), cycle(GRADES)
        self._proofs: dict[str, ProvenDeal] = {}

    async def prove(self, game: str) -> ProvenDeal:
        if game not in self._proofs:
            self._proofs[game] = await self._solver.prove(game)
        return replace(self._proofs[game], grade=next(self._grades))

    async def close(self) -> None:
        await self._solver.close()


async def _growth(database: str, races: int) -> int:
    settings = Settings(database=database, port=0, countdown=0, rate_limits=False, pool_size=1)
    async with open_server(settings, Clock(), _OneProofEach()) as (services, port):
        guests = await _guests(f"http://127.0.0.1:{port}", 2)
        before = await _size(services)
        for _ in range(races):
            async with _race(guests) as seats:
                await asyncio.gather(*map(_play_and_resign, seats))
        return await _size(services) - before


async def _play_and_resign(seat: Connection) -> None:
    for action in _actions(ACTIONS_PER_GAME):
        seat.send(action)
    seat.resign()
    await seat.until(lambda: seat.race.status == "finished")


async def _size(services: Services) -> int:
    """Returns the database's size without the journal's deleted rows, whose space is reused."""
    await services[Rooms].checkpoint()
    pages = "(page_count - freelist_count) * page_size"
    in_use = f"SELECT {pages} FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    with services[Database].engine.connect() as connection:
        if not services[Database].is_sqlite:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
            in_use = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
            in_use += " WHERE relname != 'log'"
        return int(connection.exec_driver_sql(in_use).scalar_one())


async def _guests(url: str, count: int) -> list[Client]:
    guests = [Client(url) for _ in range(count)]
    for guest in guests:
        await guest.sign_up("Brisk Otter")
    return guests


@asynccontextmanager
async def _race(guests: list[Client]) -> AsyncIterator[list[Connection]]:
    code = (await guests[0].create_race(GAME, seats=len(guests))).code
    async with AsyncExitStack() as stack:
        seats = [await stack.enter_async_context(guest.connect(code)) for guest in guests]
        for seat in seats:
            seat.ready()
        await asyncio.gather(*map(_started, seats))
        yield seats


async def _started(seat: Connection) -> None:
    await seat.until(lambda: seat.playing)


def _actions(count: int) -> Iterator[Action]:
    pair: list[Action] = [Draw(), Undo()]
    return islice(cycle(pair), count)


if __name__ == "__main__":
    main()
