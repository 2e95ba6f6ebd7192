"""Disconnects every client from a node that stays paused.

Such a node cannot tell whether the others are paused too. If they are not, its races are about to
go on without it, and the clocks of those whose sockets it relays have never stopped.
"""

from typing import Final

from samedeal_server.rooms.audience import CLOSE_SOCKETS, RECONNECT
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.topics import Topics

CHECK_SECONDS: Final = 0.5
_MAX_PAUSED_CHECKS: Final = 4


class PauseWatch:
    def __init__(self, journal: Journal, rooms: Rooms, topics: Topics) -> None:
        self._journal, self._rooms, self._topics = journal, rooms, topics
        self._paused_checks = 0

    async def check(self) -> None:
        self._paused_checks = self._paused_checks + 1 if self._journal.is_paused else 0
        # Nobody gets in during a pause, so once is enough.
        if self._paused_checks == _MAX_PAUSED_CHECKS:
            for room in self._rooms:  # These clients may be connected through other nodes.
                for client in room.audience:
                    client.socket.close(RECONNECT)
            await self._topics.deliver(CLOSE_SOCKETS, RECONNECT)
