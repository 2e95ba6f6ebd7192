"""Puts the live parts together, and runs their background work."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Final, NoReturn

from samedeal_server.game.rules import GAMES
from samedeal_server.hosting.advice import Adviser
from samedeal_server.hosting.clean_up import remove_unused_guests
from samedeal_server.hosting.clock import Clock
from samedeal_server.hosting.dailies import Dailies
from samedeal_server.hosting.deal_pool import DealPool, Prover
from samedeal_server.hosting.disk import Disk
from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.limits import Limits
from samedeal_server.hosting.metrics import Metrics
from samedeal_server.hosting.replays import Replays
from samedeal_server.hosting.rooms import Rooms
from samedeal_server.hosting.solver_process import SolverProcess
from samedeal_server.settings import Settings
from samedeal_server.storage.database import Database, DatabaseUnavailable
from samedeal_server.storage.log import take_over
from samedeal_server.storage.schema import migrate
from samedeal_server.storage.server_lock import AlreadyServed, ServerLock, take_server_lock

logger = logging.getLogger(__name__)

_NODE_ID: Final = "main"


@dataclass(frozen=True)
class Site:
    settings: Settings
    clock: Clock
    database: Database
    journal: Journal
    limits: Limits
    pool: DealPool
    rooms: Rooms
    dailies: Dailies
    adviser: Adviser
    replays: Replays
    disk: Disk
    metrics: Metrics


@asynccontextmanager
async def open_site(settings: Settings, clock: Clock, prover: Prover) -> AsyncIterator[Site]:
    """If background work fails, the body is cancelled: a restart recovers all that was shown."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database)
        stack.callback(database.close)
        stack.push_async_callback(prover.close)
        lock = await asyncio.to_thread(take_server_lock, database)
        stack.callback(lock.release)
        await asyncio.to_thread(migrate, database)

        disk, metrics = Disk(settings, database), Metrics()
        await disk.measure()
        node = await database.write(take_over, _NODE_ID, clock.now())
        journal = Journal(database, node, clock, metrics)
        limits = Limits(clock, enabled=settings.rate_limits)
        pool = DealPool(database, prover, limits, settings.pool_size)
        await pool.load()
        rooms = Rooms(settings, clock, database, journal, pool, disk)
        dailies = Dailies(clock, database, pool, rooms)
        adviser = Adviser(SolverProcess(), journal, limits)
        stack.push_async_callback(adviser.solver.close)
        site = Site(
            settings,
            clock,
            database,
            journal,
            limits,
            pool,
            rooms,
            dailies,
            adviser,
            Replays(limits),
            disk,
            metrics,
        )

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(journal.run()), group.create_task(pool.run())]
            tasks += [group.create_task(_repeat(clock, *chore)) for chore in _chores(site, lock)]
            yield site
            for task in tasks:
                task.cancel()
            for room in rooms:
                room.close()


Chore = Callable[[], Awaitable[object] | None]


def _chores(site: Site, lock: ServerLock) -> list[tuple[float, Chore]]:
    """Each with the seconds between its runs."""
    return [
        (1, site.journal.tick),
        (1, site.pool.serve_waiting),
        (2, site.rooms.wake_due),
        (2, site.dailies.settle),
        (5, partial(_keep_lock, lock)),
        (5, site.disk.measure),
        (60, site.rooms.fold_log),
        (60, site.limits.forget_full),
        *((60, partial(site.dailies.open_today, game)) for game in GAMES),
        (3600, partial(remove_unused_guests, site.clock, site.database, site.rooms)),
    ]


async def _repeat(clock: Clock, seconds: float, chore: Chore) -> NoReturn:
    while True:
        # Counting from before the chore, a clock that jumps while it runs still has it run again.
        next_at = clock.monotonic() + seconds
        with suppress(DatabaseUnavailable):  # the journal reports outages
            if working := chore():
                await working
        await clock.sleep(next_at - clock.monotonic())


async def _keep_lock(lock: ServerLock) -> None:
    with suppress(AlreadyServed):  # the journal finds out whether that server has taken over
        await asyncio.to_thread(lock.keep)
