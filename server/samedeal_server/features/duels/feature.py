"""Mounts the `duels` feature on the server."""

from functools import partial
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import HOUR
from samedeal_server.db.database import Database
from samedeal_server.features.duels import routes
from samedeal_server.features.duels.service import remove_old_duels, settle_duels
from samedeal_server.features.feature import Feature
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.router import RoomRouter


async def start(tasks: PeriodicTasks, clock: Clock, database: Database, router: RoomRouter) -> None:
    tasks.every(3, partial(settle_duels, clock, database, router))
    tasks.every(HOUR, partial(remove_old_duels, clock, database))


FEATURE: Final = Feature(routes=[routes.routes], start=start)
