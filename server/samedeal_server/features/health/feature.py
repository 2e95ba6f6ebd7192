"""Mounts the `health` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import MINUTE
from samedeal_server.db.database import Database
from samedeal_server.db.disk import Disk
from samedeal_server.features.feature import Feature
from samedeal_server.features.health import routes
from samedeal_server.features.health.service import HealthChecks
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.store.lease import Node
from samedeal_server.settings import Settings
from samedeal_server.web.callers import Callers


async def start(
    settings: Settings,
    tasks: PeriodicTasks,
    clock: Clock,
    database: Database,
    node: Node,
    disk: Disk,
    callers: Callers,
) -> HealthChecks:
    checks = HealthChecks(settings, clock, database, node, disk, callers)
    if settings.redis:
        tasks.every(MINUTE, checks.share_warnings)
    return checks


FEATURE: Final = Feature(routes=[routes.routes], start=start)
