"""Starts attempts in a club's events."""

import asyncio
from collections import defaultdict

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.clubs.entry_queries import Entrant, assign_deal, enter, game_to_assign
from samedeal_server.features.deals.limits import DEALS_PER_ADDRESS, DEALS_PER_PLAYER
from samedeal_server.features.deals.service import DealPool
from samedeal_server.rooms.dealer import DealRequest
from samedeal_server.rooms.registry import Rooms


class ClubEvents:
    def __init__(
        self, clock: Clock, database: Database, pool: DealPool, rooms: Rooms, limits: Limits
    ) -> None:
        self._clock, self._database, self._pool = clock, database, pool
        self._rooms, self._limits = rooms, limits
        self._assigning = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def attempt(self, entrant: Entrant, address: str) -> tuple[str, bool]:
        """Returns the code of the entrant's one attempt at the deal, and whether it is new."""
        if game := await self._game_to_assign(entrant):
            # With this lock, members who enter at once take only one deal from the pool.
            async with self._assigning[game]:
                if await self._game_to_assign(entrant):
                    await self._assign_deal(entrant, game, address)
        return await self._database.write(enter, entrant, self._rooms.placement())

    async def _game_to_assign(self, entrant: Entrant) -> str | None:
        return await self._database.read(game_to_assign, entrant, self._clock.now())

    async def _assign_deal(self, entrant: Entrant, game: str, address: str) -> None:
        node = self._rooms.placement().node
        # The limits are charged here rather than by the pool, where a request that waited for its
        # rate limit would hold the lock against everyone else.
        self._limits.charge((DEALS_PER_PLAYER, entrant.player_id), (DEALS_PER_ADDRESS, address))
        assigned = await self._pool.next_deal(DealRequest(game))
        assert assigned.pool_id is not None
        if not await self._database.write(assign_deal, node, entrant, assigned.pool_id):
            self._pool.put_back(game, assigned)
