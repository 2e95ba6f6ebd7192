"""Mounts the `reviews` feature on the server."""

from contextlib import AsyncExitStack
from typing import Final

from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.deals.solver_process import SolverProcess
from samedeal_server.features.feature import Feature
from samedeal_server.features.reviews import routes
from samedeal_server.features.reviews.service import Reviews
from samedeal_server.features.reviews.verdict_service import VerdictService
from samedeal_server.rooms.registry import Rooms


async def start(stack: AsyncExitStack, database: Database, rooms: Rooms, limits: Limits) -> Reviews:
    verdicts = VerdictService(SolverProcess(), database, limits)
    stack.push_async_callback(verdicts.close)
    return Reviews(database, rooms, verdicts)


FEATURE: Final = Feature(routes=[routes.routes], start=start)
