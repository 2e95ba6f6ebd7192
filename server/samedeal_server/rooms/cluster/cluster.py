"""This node's part in a cluster: it dispatches messages, and pauses play while Redis is away."""

import asyncio
from contextlib import suppress
from typing import Final, assert_never

from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.rooms.cluster.edge import Edge
from samedeal_server.rooms.cluster.link import EVERYONE
from samedeal_server.rooms.cluster.messages import (
    Answer,
    Ask,
    Close,
    ClusterMessage,
    Dropped,
    Frame,
    Goodbye,
    Hello,
    Join,
    Leave,
    Publish,
    Send,
    Spent,
)
from samedeal_server.rooms.cluster.owner import Owner
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.store.nodes import retire_self
from samedeal_server.rooms.topics import Topics

_NO_REDIS: Final = "Redis"


class Cluster:
    def __init__(
        self, edge: Edge, owner: Owner, journal: Journal, limits: Limits, topics: Topics
    ) -> None:
        self._link, self._edge, self._owner = edge.link, edge, owner
        self._journal, self._limits, self._topics = journal, limits, topics
        self._has_shared_sockets = False
        self.has_tried = asyncio.Event()
        """This event is set once Redis has answered, or failed to."""

    async def run(self) -> None:
        try:
            await self._link.run(self)
        finally:
            self._owner.close()

    def share_limits(self) -> None:
        usage, sockets = self._limits.take_unshared(), self._limits.busy_addresses()
        if usage or sockets or self._has_shared_sockets:
            self._link.send(EVERYONE, Spent(usage, sockets))
        self._has_shared_sockets = bool(sockets)

    async def hand_over(self, database: Database) -> None:
        """Retires this node, so that the others need not wait for its lease to run out."""
        with suppress(DatabaseUnavailable):
            await database.write(retire_self, self._journal.node)
        await self._link.say_goodbye()

    def link_up(self) -> None:
        self._journal.resume(_NO_REDIS)
        self._journal.tick()  # Rooms send nothing until this commit has confirmed the lease.
        self.has_tried.set()

    def link_down(self, why: str) -> None:
        # Otherwise the players who happen to be connected to the owner's node would race on alone.
        self._journal.pause(_NO_REDIS, why)
        self.has_tried.set()

    def receive(self, peer: str, message: ClusterMessage) -> None:
        match message:
            case Frame() | Ask() | Join() | Leave():
                self._owner.receive(peer, message)
            case Send() | Answer() | Close():
                self._edge.receive(message)
            case Publish(topic, encoded):
                self._topics.receive(topic, encoded)
            case Spent(usage, sockets):
                self._limits.add_shared(peer, usage, sockets)
            case Hello() | Goodbye() | Dropped():
                pass  # The link has dealt with these.
            case _:
                assert_never(message)

    def peer_lost(self, peer: str) -> None:
        self._edge.peer_lost(peer)
        self._owner.peer_lost(peer)
        self._limits.add_shared(peer, [], {})
