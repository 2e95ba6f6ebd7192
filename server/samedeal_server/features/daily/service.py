"""The daily: a challenge that the server opens for each game and UTC day."""

import asyncio

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.features.challenges.queries import add_daily, current_daily
from samedeal_server.features.daily.queries import DailyEntrant, enter_dailies
from samedeal_server.features.deals.service import DealPool
from samedeal_server.race.seat import Player
from samedeal_server.rooms.dealer import DealRequest
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.lease import Node


class Dailies:
    def __init__(
        self, clock: Clock, database: Database, node: Node, pool: DealPool, rooms: Rooms
    ) -> None:
        self._clock, self._database, self._node, self._pool = clock, database, node, pool
        self._rooms = rooms
        self._opening: dict[str, asyncio.Lock] = {}

    async def attempt(self, game: str, player: Player) -> tuple[str, bool]:
        """Returns the code of the player's one attempt today, and whether it is new."""
        write, placement = self._database.quick_write.merged, self._rooms.placement
        while not (
            entered := await write(enter_dailies, DailyEntrant(game, player.id, placement()))
        ):
            await self.open_today(game)
        return entered

    async def open_today(self, game: str) -> None:
        database = self._database
        async with self._opening.setdefault(game, asyncio.Lock()):
            if await database.read(current_daily, game, self._clock.now()):
                return
            assigned = await self._pool.next_deal(DealRequest(game))
            assert assigned.pool_id is not None
            if not await database.write(
                add_daily, self._node, game, assigned.pool_id, self._clock.now()
            ):
                self._pool.put_back(game, assigned)
