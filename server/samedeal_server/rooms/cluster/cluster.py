"""This node as one of a cluster: it sorts the mail, and pauses play while there is none."""

import asyncio
from contextlib import suppress
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.rooms.cluster.edge import Edge
from samedeal_server.rooms.cluster.link import EVERYONE
from samedeal_server.rooms.cluster.messages import (
    Answer,
    Ask,
    Close,
    ClusterMessage,
    Frame,
    Join,
    Leave,
    Send,
    Spent,
)
from samedeal_server.rooms.cluster.owner import Owner
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.store.nodes import retire_self

_NO_REDIS: Final = "Redis"


class Cluster:
    def __init__(self, edge: Edge, owner: Owner, journal: Journal, limits: Limits) -> None:
        self._link, self._edge, self._owner = edge.link, edge, owner
        self._journal, self._limits = journal, limits
        self._was_crowded = False
        self.has_tried = asyncio.Event()
        """Set once Redis has answered, or failed to."""

    async def run(self) -> None:
        try:
            await self._link.run(self)
        finally:
            self._owner.close()

    def share_limits(self) -> None:
        debts, crowds = self._limits.take_unshared(), self._limits.crowds()
        if debts or crowds or self._was_crowded:
            self._link.send(EVERYONE, Spent(debts, crowds))
        self._was_crowded = bool(crowds)

    async def hand_over(self, database: Database, clock: Clock) -> None:
        """Without this, the others would wait for the lease to run out."""
        with suppress(DatabaseUnavailable):
            await database.write(retire_self, self._journal.node, clock.now())
        await self._link.say_goodbye()

    def link_up(self) -> None:
        self._journal.resume(_NO_REDIS)
        self._journal.tick()  # no room speaks until that has shown that the lease still holds
        self.has_tried.set()

    def link_down(self, why: str) -> None:
        # Otherwise the players who happen to be connected to the owner's node would race on alone.
        self._journal.pause(_NO_REDIS, why)
        self.has_tried.set()

    def receive(self, peer: str, message: ClusterMessage) -> None:
        if isinstance(message, (Frame, Ask, Join, Leave)):
            self._owner.receive(peer, message)
        elif isinstance(message, (Send, Answer, Close)):
            self._edge.receive(message)
        elif isinstance(message, Spent):
            self._limits.add_shared(peer, message.debts, message.crowds)

    def peer_lost(self, peer: str) -> None:
        self._edge.peer_lost(peer)
        self._owner.peer_lost(peer)
        self._limits.add_shared(peer, [], {})
