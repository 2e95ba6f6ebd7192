"""Mounts the `presence` feature on the server."""

from contextlib import AsyncExitStack
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook, Hooks
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.presence import routes
from samedeal_server.features.presence.queries import forget_player
from samedeal_server.features.presence.service import Presence
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.topics import Topics
from samedeal_server.web.ws.caller import PLAYER_SOCKETS


async def start(
    stack: AsyncExitStack,
    tasks: PeriodicTasks,
    clock: Clock,
    database: Database,
    node: Node,
    hooks: Hooks,
    topics: Topics,
) -> Presence:
    presence = Presence(clock, database, node, hooks)
    stack.callback(topics.subscribe(presence.count_socket, PLAYER_SOCKETS).close)
    tasks.every(1, presence.store)
    tasks.every(5, presence.remove_orphans)
    return presence


FEATURE: Final = Feature(
    routes=[routes.routes], start=start, hooks=[Hook(PlayerDeleted, forget_player)]
)
