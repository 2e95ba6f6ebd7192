"""Mounts the `reactions` feature on the server."""

from typing import Final

from samedeal_server.db.database import Database
from samedeal_server.features.feature import Feature
from samedeal_server.features.reactions import routes
from samedeal_server.features.reactions.service import Reactions
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.topics import Topics


async def start(
    tasks: PeriodicTasks, database: Database, rooms: Rooms, topics: Topics
) -> Reactions:
    reactions = Reactions(database, rooms, topics)
    tasks.every(1, reactions.deliver_forever)
    return reactions


FEATURE: Final = Feature(routes=[routes.routes], start=start)
