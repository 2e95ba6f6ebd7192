"""Mounts the `daily` feature on the server."""

from functools import partial
from typing import Final

from samedeal_engine.rules import GAMES
from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import MINUTE
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hook
from samedeal_server.features.daily import recap_routes, routes
from samedeal_server.features.daily.service import Dailies
from samedeal_server.features.daily.streak_queries import count_wins, recount_runs
from samedeal_server.features.deals.service import DealPool
from samedeal_server.features.feature import Feature
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored


async def start(
    tasks: PeriodicTasks, clock: Clock, database: Database, node: Node, pool: DealPool, rooms: Rooms
) -> Dailies:
    dailies = Dailies(clock, database, node, pool, rooms)
    for game in GAMES:
        tasks.every(MINUTE, partial(dailies.open_today, game))
    return dailies


FEATURE: Final = Feature(
    routes=[recap_routes.routes, routes.routes],
    start=start,
    hooks=[Hook(ResultsStored, count_wins), Hook(ResultsRevised, recount_runs)],
)
