"""A `RaceState` on a websocket that mends itself."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self, TypeAlias

from websockets.asyncio.client import ClientConnection as Socket
from websockets.exceptions import ConnectionClosed

from samedeal_client.actions import Action
from samedeal_client.errors import Closed, LetDown, Replaced, SignedOut
from samedeal_client.messages import Message, Requeued, Snapshot, decode
from samedeal_client.state import RaceState
from samedeal_client.transport import redial

Dial: TypeAlias = Callable[[], Awaitable[tuple[Socket, Snapshot]]]


class Connection(RaceState):
    def __init__(self, snapshot: Snapshot, watch: bool) -> None:
        super().__init__(snapshot, watch)
        self.online = True
        self.listeners: list[Callable[[Message | None], object]] = []
        """Each is called after a message is applied, and with None when the line is lost."""
        self._ended: Exception | None = None
        self._news, self._posted = asyncio.Event(), asyncio.Event()

    @classmethod
    @asynccontextmanager
    async def open(cls, dial: Dial, watch: bool) -> AsyncIterator[Self]:
        socket, snapshot = await dial()
        connection = cls(snapshot, watch)
        task = asyncio.create_task(connection._stay_connected(socket, dial))
        try:
            yield connection
        finally:
            task.cancel()
            await asyncio.wait([task])
            await socket.close()  # The task does not, if it was cancelled before it began.
            connection._end(Closed("the connection is closed"))

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits through any outage. Raises if the connection ends for good first."""
        while not condition():
            if self._ended:
                raise self._ended
            await self._news.wait()

    async def play(self, action: Action) -> None:
        """Returns once the action is stored, or raises `ActionRefused`."""
        sent = self.send(action)
        await self.until(lambda: sent.answered)
        if sent.refusal:
            raise sent.refusal

    async def _stay_connected(self, socket: Socket, dial: Dial) -> None:
        try:
            while True:
                await self._converse(socket)
                if socket.close_code == 4001:
                    raise Replaced("you joined this race from somewhere else")
                if socket.close_code == 4003:
                    raise SignedOut
                if socket.close_code == 1000:
                    raise Closed("the race is over")
                self.online = False
                self._announce(None)
                socket, snapshot = await redial(dial)
                self.online = True
                self.resume(snapshot)
                self._announce(snapshot)
        except Exception as error:  # `until` raises it, in the caller's task.
            self._end(error)

    async def _converse(self, socket: Socket) -> None:
        writer = asyncio.create_task(self._write(socket))
        try:
            with suppress(ConnectionClosed):
                async for frame in socket:
                    if (message := decode(frame)) and self.receive(message):
                        self._announce(message)
                    if isinstance(message, Requeued):
                        raise LetDown("the other player did not come")
        finally:
            writer.cancel()
            await socket.close()

    async def _write(self, socket: Socket) -> None:
        with suppress(ConnectionClosed):
            while True:
                while self.outbox:
                    await socket.send(self.outbox.popleft())
                self._posted.clear()
                await self._posted.wait()

    def _post(self, message: dict[str, object]) -> None:
        super()._post(message)
        self._posted.set()

    def _announce(self, message: Message | None) -> None:
        self._wake()
        for listener in self.listeners:
            listener(message)

    def _end(self, reason: Exception) -> None:
        self.online, self._ended = False, self._ended or reason
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        self._news.clear()
