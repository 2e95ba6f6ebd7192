"""Counts each player's sockets on this node, and stores who has come or gone."""

import asyncio
from collections import Counter
from itertools import islice
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hooks
from samedeal_server.features.presence import queries
from samedeal_server.rooms.store.lease import Node

LINGER_SECONDS: Final = 5
"""A player stays online this long after their last socket closes, so a reload changes nothing."""


class Presence:
    def __init__(self, clock: Clock, database: Database, node: Node, hooks: Hooks) -> None:
        self._clock, self._database, self._node, self._hooks = clock, database, node, hooks
        self._sockets = Counter[str]()
        self._left_at: dict[str, float] = {}
        self._unstored: dict[str, bool] = {}
        """Says of each player who has come or gone since the last write whether they are here."""
        self._lock = asyncio.Lock()

    def count_socket(self, counted: tuple[str, int]) -> None:
        player_id, change = counted
        if player_id not in self._sockets and self._left_at.pop(player_id, None) is None:
            self._unstored[player_id] = True
        self._sockets[player_id] += change
        if not self._sockets[player_id]:
            del self._sockets[player_id]
            self._left_at[player_id] = self._clock.monotonic()

    async def store(self) -> None:
        """Writes all the changes since the last call together, and nothing if there are none."""
        long_ago = self._clock.monotonic() - LINGER_SECONDS
        for player_id in [id_ for id_, at in self._left_at.items() if at <= long_ago]:
            del self._left_at[player_id]
            self._unstored[player_id] = False
        async with self._lock:
            for _ in range(0, len(self._unstored), queries.PLAYERS_PER_WRITE):
                some = dict(islice(self._unstored.items(), queries.PLAYERS_PER_WRITE))
                await self._database.write(queries.store_presence, self._node, some, self._hooks)
                # A change stays listed until it is stored, so that an outage loses none.
                for player_id, is_here in some.items():
                    if self._unstored[player_id] == is_here:
                        del self._unstored[player_id]

    async def remove_orphans(self) -> None:
        while await self._database.read(queries.has_orphans):
            await self._database.write(queries.remove_orphans, self._hooks)
