"""Mounts the `reports` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import HOUR
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.reports import queries, routes
from samedeal_server.periodic import PeriodicTasks


async def start(tasks: PeriodicTasks, clock: Clock, database: Database) -> None:
    async def remove_old_reports() -> None:
        await database.write(queries.remove_old_reports, clock.now())

    tasks.every(HOUR, remove_old_reports)


FEATURE: Final = Feature(
    routes=[routes.routes], start=start, hooks=[Hook(PlayerDeleted, queries.forget_player)]
)
