"""Sending everyone away from a node whose pause goes on.

It cannot tell whether the others are paused too. If they are not, its races are about to go on
without it, and the clocks of those whose sockets it relays have never stopped.
"""

from typing import Final

from samedeal_server.features.matchmaking.service import Matchmaker
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.rooms.cluster.edge import Edge
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms

LOOK_SECONDS: Final = 0.5
_LOOKS_ENDURED: Final = 4


class PauseWatch:
    def __init__(self, journal: Journal, rooms: Rooms, edge: Edge, matchmaker: Matchmaker) -> None:
        self._journal, self._rooms, self._edge, self._matchmaker = journal, rooms, edge, matchmaker
        self._looks = 0

    def look(self) -> None:
        self._looks = self._looks + 1 if self._journal.is_paused else 0
        if self._looks != _LOOKS_ENDURED:  # nobody gets in during a pause, so once is enough
            return
        for room in self._rooms:
            for client in room.audience:
                client.connection.close(RECONNECT)
        for session in self._edge.sessions.values():
            session.client.connection.close(RECONNECT)
        self._matchmaker.dismiss_all(RECONNECT)
