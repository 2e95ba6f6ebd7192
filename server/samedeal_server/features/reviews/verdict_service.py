"""Has each game judged once, by a solver of its own, so that hints and the pool never wait."""

import asyncio
import logging
from typing import Final

from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.deals.solver_process import SolverFailed, SolverProcess
from samedeal_server.features.reviews import queries
from samedeal_server.features.reviews.limits import VERDICTS_PER_ADDRESS
from samedeal_server.race.race import Race
from samedeal_server.race.record import actions_of
from samedeal_server.race.seat import Seat

logger = logging.getLogger(__name__)

MAX_WAITING: Final = 200
WAIT_SECONDS: Final = 10


class VerdictService:
    def __init__(self, solver: SolverProcess, database: Database, limits: Limits) -> None:
        self.solver = solver
        self._database, self._limits = database, limits
        self._jobs: dict[tuple[int, int], asyncio.Task[str | None]] = {}
        self._turn = asyncio.Lock()

    async def stored(self, race: Race, seat: Seat) -> str | None:
        return await self._database.quick_read(queries.stored_verdicts, race.id, seat.number)

    async def awaited(self, race: Race, seat: Seat, address: str) -> str | None:
        """Returns None if the solver has not got to the game in time. It will still be judged."""
        if verdicts := await self.stored(race, seat):
            return verdicts
        key = race.id, seat.number
        if key not in self._jobs:
            if len(self._jobs) >= MAX_WAITING:
                raise ApiError("unavailable", "the solver is busy; try again in a moment", 5)
            self._limits.charge((VERDICTS_PER_ADDRESS, address))
            self._jobs[key] = asyncio.create_task(self._judge(race, seat))
        done, _ = await asyncio.wait([self._jobs[key]], timeout=WAIT_SECONDS)
        if done and not (verdicts := done.pop().result()):
            raise ApiError("unavailable", "the solver stopped; try again", 1)
        return verdicts

    async def close(self) -> None:
        await self.solver.close()
        await asyncio.gather(*self._jobs.values())

    async def _judge(self, race: Race, seat: Seat) -> str | None:
        assert race.assigned is not None
        try:
            async with self._turn:
                # Another node may have judged the game while it waited here.
                if verdicts := await self.stored(race, seat):
                    return verdicts
                verdicts = await self.solver.judge(
                    race.config.game,
                    race.assigned.deal,
                    actions_of(seat.record),
                    is_proven=race.assigned.pool_id is not None,
                )
            player_id = seat.player.id if seat.kind == "person" else None
            await self._database.write(
                queries.store_verdicts, race.id, seat.number, player_id, verdicts
            )
        except (SolverFailed, StorageError) as failure:
            logger.warning("a game of race %s was not judged: %s", race.code, failure)
            return None
        finally:
            del self._jobs[race.id, seat.number]
        return verdicts
