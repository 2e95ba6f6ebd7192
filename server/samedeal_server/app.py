"""Assembles a server from its services and features, runs it, and shuts it down.

Only the journal's own failure stops a server, and a restart then recovers all that was shown. An
exception in a room, periodic task, hook or subscriber is caught where it happens.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Final, get_type_hints

from samedeal_server.common.clock import UPTIME_READ_SECONDS, Clock
from samedeal_server.common.failures import Failures
from samedeal_server.common.limits import MINUTE, Limits
from samedeal_server.common.metrics import Metrics
from samedeal_server.common.services import Services
from samedeal_server.db.database import Database
from samedeal_server.db.disk import Disk
from samedeal_server.db.server_lock import ServerLock
from samedeal_server.db.startup import locked_and_upgraded, stop_if_file_lost
from samedeal_server.features.deals.service import DealPool, Prover
from samedeal_server.mounted import FEATURES, HOOKS, ROUTES
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.cluster.calendar import DatabaseCalendar
from samedeal_server.rooms.cluster.cluster import Cluster
from samedeal_server.rooms.cluster.edge import Edge
from samedeal_server.rooms.cluster.leases import LeaseWatch
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.owner import Owner
from samedeal_server.rooms.cluster.pauses import CHECK_SECONDS, PauseWatch
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.store.nodes import begin_alone, begin_epoch
from samedeal_server.rooms.store.result_hooks import ResultHooks
from samedeal_server.rooms.topics import Topics
from samedeal_server.settings import BadSetting, Settings
from samedeal_server.web.callers import Callers
from samedeal_server.web.pages import Pages
from samedeal_server.web.server import listening

logger = logging.getLogger(__name__)

_LAST_COMMIT_SECONDS: Final = 1.5
_HAND_OVER_SECONDS: Final = 1.5


@asynccontextmanager
async def open_server(
    settings: Settings, clock: Clock, prover: Prover
) -> AsyncIterator[tuple[Services, int]]:
    """Yields the services and the port. If the journal fails, the body is cancelled."""
    in_cluster = settings.redis is not None
    async with AsyncExitStack() as stack:
        database = Database(settings.database, shared=in_cluster)
        stack.callback(database.close)
        stack.push_async_callback(prover.close)
        if in_cluster and database.is_sqlite:
            raise BadSetting("SAMEDEAL_REDIS is for a cluster, whose database must be PostgreSQL")
        lock = await stack.enter_async_context(locked_and_upgraded(database, shared=in_cluster))
        if in_cluster:
            clock = DatabaseCalendar(clock, database)
            await clock.adjust()
            node = await database.write(begin_epoch, secrets.token_hex(4))
            logger.info("joined the cluster as node %s", node.id)
        else:
            node = await database.write(begin_alone)

        services = Services(settings, node, stack, HOOKS)
        cluster = _add_core(services, clock, database, prover)
        _add_periodic_tasks(services, lock, cluster)
        stack.callback(services[Rooms].close)
        await services[Disk].measure()
        for start in filter(None, (feature.start for feature in FEATURES)):
            if (service := await start(**services.arguments(get_type_hints(start)))) is not None:
                services.add(service)

        async with asyncio.TaskGroup() as group:
            running = [
                group.create_task(services[Journal].run()),
                group.create_task(stop_if_file_lost(database, clock)),
                group.create_task(services[PeriodicTasks].run()),
            ]
            if cluster:
                await cluster.has_tried.wait()
            async with listening(services, ROUTES) as port:
                try:
                    yield services, port
                finally:
                    await _stop_play(services[Journal], database, cluster)
            for task in running:
                task.cancel()


def _add_core(
    services: Services, clock: Clock, database: Database, prover: Prover
) -> Cluster | None:
    """Adds the services that every feature may ask for. Returns the cluster, if there is one."""
    settings, node, add = services[Settings], services[Node], services.add
    add(clock, Clock)
    add(database)
    add(Pages(settings))
    add(Callers(settings, clock, database))
    metrics = add(Metrics())
    failures = add(Failures(clock, metrics))
    add(PeriodicTasks(clock, failures))
    limits = add(Limits(clock, enabled=settings.rate_limits, shared=bool(settings.redis)))
    edge = Edge(Link(settings.redis, node.id, failures)) if settings.redis else None
    topics = add(Topics(clock, metrics, failures, edge.link.publish if edge else None))
    add(Inbox(database, node.id, topics))
    journal = add(Journal(database, node, clock, metrics, add(ResultHooks(HOOKS, failures))))
    pool = add(DealPool(database, node, prover, limits, settings.pool_size))
    disk = add(Disk(database, settings.disk_folder, settings.disk_reserve_mb))
    rooms = add(Rooms(settings, clock, database, journal, pool, disk, topics))
    router = add(RoomRouter(rooms, journal, edge))
    if edge is None:
        return None
    return add(Cluster(edge, Owner(edge.link, journal, rooms, router), journal, limits, topics))


def _add_periodic_tasks(services: Services, lock: ServerLock, cluster: Cluster | None) -> None:
    clock, database, journal = services[Clock], services[Database], services[Journal]
    rooms, topics, every = services[Rooms], services[Topics], services[PeriodicTasks].every
    every(UPTIME_READ_SECONDS, clock.uptime)
    every(1, journal.tick)
    every(1, topics.run)
    every(1, services[Inbox].check)
    every(1, rooms.adopt_orphans)
    every(2, rooms.load_due)
    every(5, services[Disk].measure)
    every(5, partial(asyncio.to_thread, lock.keep))
    every(MINUTE, rooms.checkpoint)
    every(MINUTE, services[Limits].forget_full)
    every(10, partial(services[ResultHooks].catch_up, database, clock))
    if cluster and isinstance(clock, DatabaseCalendar):
        every(0.1, cluster.share_limits)
        every(CHECK_SECONDS, PauseWatch(journal, rooms, topics).check)
        every(1, cluster.run)
        every(1, services[Inbox].follow_other_nodes)
        every(1, LeaseWatch(database, journal).check)
        every(10, clock.adjust)


async def _stop_play(journal: Journal, database: Database, cluster: Cluster | None) -> None:
    """Stores the play clock's reading, and in a cluster leaves the races to the other nodes."""
    with suppress(TimeoutError):
        await asyncio.wait_for(journal.finish(), _LAST_COMMIT_SECONDS)
    if cluster:
        with suppress(TimeoutError):
            await asyncio.wait_for(cluster.hand_over(database), _HAND_OVER_SECONDS)
