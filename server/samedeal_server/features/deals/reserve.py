"""Keeps deals proved ahead for races that are made by the hundred, such as a tournament's round.

A reserved deal belongs to no node and to no tournament, so any transaction can take one, and one
that was not needed waits for the next tournament. The reserve is filled from the pool.
"""

import asyncio
from collections import Counter
from typing import Final

from samedeal_server.db.database import Database
from samedeal_server.features.deals.queries import count_reserved, reserve_deals
from samedeal_server.features.deals.service import DealPool
from samedeal_server.rooms.store.lease import Node

MAX_RESERVED_PER_GAME: Final = 512


class DealReserve:
    def __init__(self, database: Database, node: Node, pool: DealPool) -> None:
        self._database, self._node, self._pool = database, node, pool
        self._lock = asyncio.Lock()

    async def stock(self, missing: Counter[str], ahead: Counter[str]) -> bool:
        """Adds what the pool can spare, by game. Returns whether any deals are now reserved.

        Races wait for the `missing` deals, so the pool gives up more for those, and proves them
        first.
        """
        self._pool.prove_first(list(missing))
        if not (missing or ahead):
            return False
        async with self._lock:
            stocked = await self._database.read(count_reserved)
            taken = []
            for game, wanted in (missing + ahead).items():
                urgent = self._pool.spare(game, missing[game] - stocked[game], is_urgent=True)
                later = min(wanted, MAX_RESERVED_PER_GAME) - stocked[game] - len(urgent)
                taken += urgent + self._pool.spare(game, later, is_urgent=False)
            if taken:
                await self._database.write(reserve_deals, self._node, taken)
        return bool(taken or stocked)
