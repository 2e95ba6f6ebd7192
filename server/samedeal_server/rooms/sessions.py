"""A socket's stay in a room, whichever node the room is on."""

from collections.abc import Callable
from typing import Final, Protocol, TypeAlias

import msgspec

from samedeal_server.common.decoding import decoded_frame
from samedeal_server.common.errors import Problem
from samedeal_server.race.messages import Error, FromClient
from samedeal_server.rooms.audience import Visitor
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.room import Room

_DECODER: Final = msgspec.json.Decoder(FromClient)


class Visit(Protocol):
    def deliver(self, text: str | None) -> None:
        """None stands for a binary frame."""

    async def answered(self) -> None:
        """Waits until all that was delivered has been answered."""

    def leave(self) -> None: ...


Entrance: TypeAlias = Callable[[Visitor], Visit]


class LocalVisit:
    __slots__ = ("_journal", "_room", "_visitor")

    def __init__(self, room: Room, journal: Journal, visitor: Visitor) -> None:
        self._room, self._journal, self._visitor = room, journal, visitor
        room.join(visitor)

    def deliver(self, text: str | None) -> None:
        try:
            if text is None:
                raise Problem("bad_message", "send JSON in text frames, not binary ones")
            message = decoded_frame(text, _DECODER)
        except Problem as problem:
            self._room.audience.refuse(self._visitor, Error("bad_message", problem.message))
        else:
            self._room.receive(self._visitor, message)

    async def answered(self) -> None:
        await self._journal.stored()

    def leave(self) -> None:
        self._room.leave(self._visitor)
