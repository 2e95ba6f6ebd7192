"""Puts the live parts together, and runs their background work."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Final, NoReturn

from samedeal_engine.rules import GAMES
from samedeal_server.common.clock import PULSE_SECONDS, Clock
from samedeal_server.common.limits import Limits
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.db.startup import serving, stop_if_file_lost
from samedeal_server.features.accounts.service import SignIns
from samedeal_server.features.challenges.service import Challenges
from samedeal_server.features.clubs.service import ClubEvents
from samedeal_server.features.daily.service import Dailies
from samedeal_server.features.deals.service import DealPool, Prover
from samedeal_server.features.deals.solver_process import SolverProcess
from samedeal_server.features.hints.service import HintService
from samedeal_server.features.matchmaking.service import Matchmaker
from samedeal_server.features.players.service import remove_unused_guests
from samedeal_server.features.replays.service import Replays
from samedeal_server.rooms.cluster.calendar import DatabaseCalendar
from samedeal_server.rooms.cluster.cluster import Cluster
from samedeal_server.rooms.cluster.edge import Edge
from samedeal_server.rooms.cluster.leases import LeaseWatch
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.owner import Owner
from samedeal_server.rooms.cluster.pauses import LOOK_SECONDS, PauseWatch
from samedeal_server.rooms.disk import Disk
from samedeal_server.rooms.inbox import Notices
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.signed_in import SignedInSockets
from samedeal_server.rooms.store.lease import Fenced, Node
from samedeal_server.rooms.store.nodes import begin_alone, begin_epoch
from samedeal_server.settings import BadSetting, Settings

logger = logging.getLogger(__name__)

_LAST_COMMIT_SECONDS: Final = 1.5
_HAND_OVER_SECONDS: Final = 1.5

PeriodicTask = Callable[[], Awaitable[object] | None]


class Site:
    def __init__(
        self, settings: Settings, clock: Clock, database: Database, node: Node, prover: Prover
    ) -> None:
        self.settings, self.clock, self.database = settings, clock, database
        self.metrics = Metrics()
        self.disk = Disk(settings, database)
        self.limits = Limits(clock, enabled=settings.rate_limits, shared=bool(settings.redis))
        self.journal = journal = Journal(database, node, clock, self.metrics)
        self.pool = DealPool(database, node, prover, self.limits, settings.pool_size)
        self.rooms = rooms = Rooms(settings, clock, database, journal, self.pool, self.disk)

        self._edge = edge = Edge(Link(settings.redis, node.id)) if settings.redis else None
        self.router = router = RoomRouter(rooms, journal, edge)
        self.member = edge and Cluster(
            edge, Owner(edge.link, journal, rooms, router), journal, self.limits
        )

        self.matchmaker = Matchmaker(clock, database, node, rooms, self.limits)
        self.signed_in = SignedInSockets()
        self.notices = Notices(database, node.id, rooms, self.signed_in)
        self.dailies = Dailies(clock, database, node, self.pool, rooms)
        self.challenges = Challenges(clock, database, journal, router, self.notices)
        self.events = ClubEvents(clock, database, self.pool, rooms, self.limits)
        self.sign_ins = SignIns(database, self.limits)
        self.adviser = HintService(SolverProcess(), rooms, router, self.limits)
        self.replays = Replays(self.limits)

    def tasks(self) -> list[tuple[float, PeriodicTask]]:
        """Each with the seconds between its runs."""
        tasks: list[tuple[float, PeriodicTask]] = [
            (0.25, self.matchmaker.update),
            (PULSE_SECONDS, self._pulse),
            (1, self.journal.tick),
            (1, self.pool.serve_waiting),
            (1, self.notices.deliver),
            (1, self.rooms.adopt_orphans),
            (2, self.rooms.wake_due),
            (2, self.challenges.settle),
            (5, self.disk.measure),
            (60, self.rooms.checkpoint),
            (60, self.limits.forget_full),
            *((60, partial(self.dailies.open_today, game)) for game in GAMES),
            (
                3600,
                partial(remove_unused_guests, self.clock, self.database, self.rooms, self.journal),
            ),
        ]
        if self.member and self._edge:
            pauses = PauseWatch(self.journal, self.rooms, self._edge, self.matchmaker)
            tasks.append((LOOK_SECONDS, pauses.look))
            tasks.append((0.1, self.member.share_limits))
            tasks.append((1, LeaseWatch(self.clock, self.database, self.journal).look))
        if isinstance(self.clock, DatabaseCalendar):
            tasks.append((10, self.clock.adjust))
        return tasks

    def _pulse(self) -> None:
        self.clock.uptime()

    async def stop_play(self) -> None:
        """Stores where the clocks stand, and in a cluster leaves the races to the other nodes."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.journal.finish(), _LAST_COMMIT_SECONDS)
        if self.member:
            with suppress(TimeoutError):
                handing_over = self.member.hand_over(self.database, self.clock)
                await asyncio.wait_for(handing_over, _HAND_OVER_SECONDS)


@asynccontextmanager
async def open_site(settings: Settings, clock: Clock, prover: Prover) -> AsyncIterator[Site]:
    """If background work fails, the body is cancelled: a restart recovers all that was shown."""
    in_cluster = settings.redis is not None
    async with AsyncExitStack() as stack:
        database = Database(settings.database, shared=in_cluster)
        stack.callback(database.close)
        stack.push_async_callback(prover.close)
        if in_cluster and database.is_sqlite:
            raise BadSetting("SAMEDEAL_REDIS is for a cluster, whose database must be PostgreSQL")
        lock = await stack.enter_async_context(serving(database, shared=in_cluster))
        if in_cluster:
            clock = DatabaseCalendar(clock, database)
            await clock.adjust()
            node = await database.write(begin_epoch, secrets.token_hex(4), clock.now())
            logger.info("joined the cluster as node %s", node.id)
        else:
            node = await database.write(begin_alone, clock.now())

        site = Site(settings, clock, database, node, prover)
        stack.push_async_callback(site.adviser.solver.close)
        stack.callback(site.rooms.close)
        stack.callback(site.sign_ins.passwords.close)
        await site.disk.measure()
        await site.pool.load()
        async with asyncio.TaskGroup() as group:
            periodic = site.tasks()
            periodic.append((5, partial(asyncio.to_thread, lock.keep)))
            periodic.append((0.25, partial(stop_if_file_lost, database)))
            tasks: list[asyncio.Task[None]] = [
                group.create_task(site.journal.run()),
                group.create_task(site.pool.run()),
            ]
            tasks += [group.create_task(_repeat(clock, *task)) for task in periodic]
            if site.member:
                tasks.append(group.create_task(site.member.run()))
                await site.member.has_tried.wait()
            yield site
            for task in tasks:
                task.cancel()


async def _repeat(clock: Clock, seconds: float, task: PeriodicTask) -> NoReturn:
    while True:
        # Counting from before the task, a clock that jumps while it runs still has it run again.
        next_at = clock.monotonic() + seconds
        with suppress(DatabaseUnavailable, Fenced):  # the journal finds out, and deals with both
            if working := task():
                await working
        await clock.sleep(next_at - clock.monotonic())
