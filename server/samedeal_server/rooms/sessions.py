"""A session joins one socket to one room, whichever node the room is on."""

from collections.abc import Callable
from typing import Final, Protocol, TypeAlias

import msgspec

from samedeal_server.common.decoding import decoded_frame
from samedeal_server.common.errors import ApiError
from samedeal_server.race.messages import Error, FromClient
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.room import Room

_DECODER: Final = msgspec.json.Decoder(FromClient)


class RoomSession(Protocol):
    def deliver(self, text: str | None) -> None:
        """Passes a frame to the room. None stands for a binary frame."""

    async def answered(self) -> None:
        """Waits until all that was delivered has been answered."""

    def leave(self) -> None: ...


SessionOpener: TypeAlias = Callable[[Client], RoomSession]


class LocalSession:
    __slots__ = ("_client", "_journal", "_room")

    def __init__(self, room: Room, journal: Journal, client: Client) -> None:
        self._room, self._journal, self._client = room, journal, client
        room.join(client)

    def deliver(self, text: str | None) -> None:
        try:
            if text is None:
                raise ApiError("bad_message", "send JSON in text frames, not binary ones")
            message = decoded_frame(text, _DECODER)
        except ApiError as error:
            self._room.audience.refuse(self._client, Error("bad_message", error.message))
        else:
            self._room.receive(self._client, message)

    async def answered(self) -> None:
        await self._journal.stored()

    def leave(self) -> None:
        self._room.leave(self._client)
