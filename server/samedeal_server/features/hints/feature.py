"""Mounts the `hints` feature on the server."""

from contextlib import AsyncExitStack
from typing import Final

from samedeal_server.common.limits import Limits
from samedeal_server.features.deals.solver_process import SolverProcess
from samedeal_server.features.feature import Feature
from samedeal_server.features.hints import routes
from samedeal_server.features.hints.service import HintService
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter


async def start(
    stack: AsyncExitStack, rooms: Rooms, router: RoomRouter, limits: Limits
) -> HintService:
    solver = SolverProcess()
    stack.push_async_callback(solver.close)
    return HintService(solver, rooms, router, limits)


FEATURE: Final = Feature(routes=[routes.routes], start=start)
