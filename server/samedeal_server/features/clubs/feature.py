"""Mounts the `clubs` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.clubs import event_routes, routes
from samedeal_server.features.clubs.member_queries import leave_all_clubs
from samedeal_server.features.clubs.service import ClubEvents
from samedeal_server.features.deals.service import DealPool
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.rooms.registry import Rooms


async def start(
    clock: Clock, database: Database, pool: DealPool, rooms: Rooms, limits: Limits
) -> ClubEvents:
    return ClubEvents(clock, database, pool, rooms, limits)


FEATURE: Final = Feature(
    routes=[routes.routes, event_routes.routes],
    start=start,
    hooks=[Hook(PlayerDeleted, leave_all_clubs)],
)
