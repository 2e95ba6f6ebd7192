"""Mounts the `players` feature on the server."""

from functools import partial
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import HOUR
from samedeal_server.db.database import Database
from samedeal_server.features.feature import Feature
from samedeal_server.features.players import routes
from samedeal_server.features.players.service import remove_unused_guests
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms


async def start(
    tasks: PeriodicTasks, clock: Clock, database: Database, rooms: Rooms, journal: Journal
) -> None:
    tasks.every(HOUR, partial(remove_unused_guests, clock, database, rooms, journal))


FEATURE: Final = Feature(routes=[routes.routes], start=start)
