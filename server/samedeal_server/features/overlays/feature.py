"""Mounts the `overlays` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.feature import Feature
from samedeal_server.features.overlays import routes, socket_routes
from samedeal_server.features.overlays.queries import delete_keys
from samedeal_server.features.overlays.service import Overlays
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.topics import Topics
from samedeal_server.settings import Settings


async def start(
    clock: Clock,
    database: Database,
    router: RoomRouter,
    topics: Topics,
    tournaments: Tournaments,
    settings: Settings,
) -> Overlays:
    return Overlays(clock, database, router, topics, tournaments, settings.private)


FEATURE: Final = Feature(
    routes=[routes.routes, socket_routes.routes],
    start=start,
    hooks=[Hook(PlayerDeleted, delete_keys)],
)
