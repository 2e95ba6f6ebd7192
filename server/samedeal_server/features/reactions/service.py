"""Carries reactions and announcements to the node that has the race's room. None is stored."""

import asyncio
from contextlib import suppress
from typing import Final, NoReturn

from msgspec import Struct

from samedeal_server.db.database import Database
from samedeal_server.features.friends.queries import blockers_of
from samedeal_server.features.reactions.rules import is_removed, undisturbed_by
from samedeal_server.race.messages import Announcement, Reaction
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.topics import Topic, Topics

MAX_QUEUED: Final = 1000
"""A node that is this far behind drops new reactions, which would be stale by their turn."""


class _Sent(Struct):
    code: str
    message: Reaction | Announcement


_SENT: Final = Topic[_Sent]("reactions", _Sent)


class Reactions:
    def __init__(self, database: Database, rooms: Rooms, topics: Topics) -> None:
        self._database, self._rooms, self._topics = database, rooms, topics
        # Every topic would wait for a subscriber that read the database itself.
        self._queue = asyncio.Queue[_Sent](MAX_QUEUED)
        topics.subscribe(self._enqueue, _SENT)

    def send(self, code: str, message: Reaction | Announcement) -> None:
        self._topics.publish(_SENT, _Sent(code, message))

    async def deliver_forever(self) -> NoReturn:
        while True:
            await self._deliver(await self._queue.get())

    def _enqueue(self, sent: _Sent) -> None:
        if self._rooms.in_memory(sent.code):
            with suppress(asyncio.QueueFull):
                self._queue.put_nowait(sent)

    async def _deliver(self, sent: _Sent) -> None:
        message = sent.message
        blockers = await self._database.read(blockers_of, message.player)
        room = self._rooms.in_memory(sent.code)
        if room is None or is_removed(room.race, message.player):
            return
        left_out = {*blockers, *undisturbed_by(room.race, message)}

        def hears(client: Client) -> bool:
            # An overlay is passive, and an announcement may hold the code that it must not show.
            return not client.passive and not (client.player and client.player.id in left_out)

        room.audience.broadcast(message, to=hears)
