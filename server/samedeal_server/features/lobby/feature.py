"""Mounts the `lobby` feature on the server."""

from typing import Final

from samedeal_server.db.database import Database
from samedeal_server.features.feature import Feature
from samedeal_server.features.lobby import routes
from samedeal_server.features.lobby.race_service import ListedRaceFinder
from samedeal_server.features.lobby.service import PublicLobby
from samedeal_server.features.presence.service import Presence
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.topics import Topics


async def start(
    tasks: PeriodicTasks,
    database: Database,
    journal: Journal,
    rooms: Rooms,
    topics: Topics,
    presence: Presence,
) -> PublicLobby:
    finder = ListedRaceFinder(database, journal, rooms, topics)
    lobby = PublicLobby(database, presence, finder)
    tasks.every(1, finder.answer_other_nodes)
    tasks.every(1, lobby.run)
    return lobby


FEATURE: Final = Feature(routes=[routes.routes], start=start)
