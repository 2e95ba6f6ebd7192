"""Mounts the `tournaments` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.deals.reserve import DealReserve
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.tournaments import routes, socket_routes
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.features.tournaments.store.due import follow_deletion, note_who_came, recount
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.store.result_hooks import LobbyClosing, ResultsRevised


async def start(
    *,
    tasks: PeriodicTasks,
    clock: Clock,
    database: Database,
    journal: Journal,
    rooms: Rooms,
    router: RoomRouter,
    inbox: Inbox,
    reserve: DealReserve,
) -> Tournaments:
    tournaments = Tournaments(clock, database, journal, rooms, router, inbox, reserve)
    tasks.every(1, tournaments.update)
    tasks.every(5, tournaments.follow_departures)
    tasks.every(5, tournaments.load_races_in_play)
    return tournaments


FEATURE: Final = Feature(
    routes=[routes.routes, socket_routes.routes],
    start=start,
    hooks=[
        Hook(LobbyClosing, note_who_came),
        Hook(ResultsRevised, recount),
        Hook(PlayerDeleted, follow_deletion),
    ],
)
