"""Mounts the `challenges` feature on the server."""

from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.features.challenges.service import Challenges
from samedeal_server.features.feature import Feature
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.router import RoomRouter


async def start(
    tasks: PeriodicTasks,
    clock: Clock,
    database: Database,
    journal: Journal,
    router: RoomRouter,
    inbox: Inbox,
) -> Challenges:
    challenges = Challenges(clock, database, journal, router, inbox)
    tasks.every(2, challenges.settle)
    return challenges


FEATURE: Final = Feature(start=start)
