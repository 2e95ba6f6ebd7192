"""Mounts the `matchmaking` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.feature import Feature
from samedeal_server.features.matchmaking import socket_routes
from samedeal_server.features.matchmaking.queries import end_revised_ticket, end_tickets, requeue
from samedeal_server.features.matchmaking.service import Matchmaker
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.store.result_hooks import LobbyClosing, ResultsRevised, ResultsStored


async def start(
    tasks: PeriodicTasks, clock: Clock, database: Database, node: Node, rooms: Rooms, limits: Limits
) -> Matchmaker:
    matchmaker = Matchmaker(clock, database, node, rooms, limits)
    tasks.every(0.25, matchmaker.update)
    return matchmaker


FEATURE: Final = Feature(
    routes=[socket_routes.routes],
    start=start,
    hooks=[
        Hook(ResultsStored, end_tickets),
        Hook(ResultsRevised, end_revised_ticket),
        Hook(LobbyClosing, requeue),
    ],
)
