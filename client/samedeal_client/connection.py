"""Connects a `RaceState` to a websocket, which is reopened whenever it is lost."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self, TypeAlias

from websockets.asyncio.client import ClientConnection as Socket
from websockets.exceptions import ConnectionClosed

from samedeal_client.actions import AnyAction
from samedeal_client.errors import Closed, LetDown, Replaced, SignedOut
from samedeal_client.messages import Message, Requeued, Snapshot, decode
from samedeal_client.reconnect import (
    CLOSE_NORMAL,
    CLOSE_REPLACED,
    CLOSE_SIGNED_OUT,
    retry,
    stay_connected,
)
from samedeal_client.state import RaceState
from samedeal_client.transport import Sleep

OpenRaceSocket: TypeAlias = Callable[[], Awaitable[tuple[Socket, Snapshot]]]


class Connection(RaceState):
    def __init__(self, snapshot: Snapshot, watch: bool) -> None:
        super().__init__(snapshot, watch)
        self.online = True
        self.listeners: list[Callable[[Message | None], object]] = []
        """Each listener is called after a message is applied, and with None on a disconnect."""
        self._ended: Exception | None = None
        self._changed, self._has_output = asyncio.Event(), asyncio.Event()

    @classmethod
    @asynccontextmanager
    async def open(
        cls, open_socket: OpenRaceSocket, watch: bool, sleep: Sleep, *, patient: bool
    ) -> AsyncIterator[Self]:
        socket, snapshot = await (retry(open_socket, sleep) if patient else open_socket())
        connection = cls(snapshot, watch)
        task = asyncio.create_task(connection._run(socket, open_socket, sleep))
        try:
            yield connection
        finally:
            task.cancel()
            await asyncio.wait([task])
            await socket.close()  # A task that is cancelled before it starts leaves it open.
            connection._end(Closed("the connection is closed"))

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until `condition()` is true. Raises if the connection ends for good first."""
        while not condition():
            if self._ended:
                raise self._ended
            await self._changed.wait()

    async def play(self, action: AnyAction) -> None:
        """Returns once the action is stored, or raises `ActionRefused`."""
        sent = self.send(action)
        await self.until(lambda: sent.answered)
        if sent.refusal:
            raise sent.refusal

    async def _run(self, socket: Socket, open_socket: OpenRaceSocket, sleep: Sleep) -> None:
        async def reopen() -> Socket:
            new_socket, snapshot = await open_socket()
            self.online = True
            self.resume(snapshot)
            self._notify(snapshot)
            return new_socket

        try:
            await stay_connected(
                socket,
                read=self._read,
                reopen=reopen,
                on_lost=self._go_offline,
                final_closes={
                    CLOSE_NORMAL: Closed("the race is over"),
                    CLOSE_REPLACED: Replaced("you joined this race from somewhere else"),
                    CLOSE_SIGNED_OUT: SignedOut(),
                },
                sleep=sleep,
            )
        except Exception as error:  # `until` raises it, in the caller's task.
            self._end(error)

    async def _read(self, socket: Socket) -> None:
        writer = asyncio.create_task(self._write(socket))
        try:
            async for frame in socket:
                if (message := decode(frame)) and self.receive(message):
                    self._notify(message)
                if isinstance(message, Requeued):
                    raise LetDown("the other player did not come")
        finally:
            writer.cancel()

    async def _write(self, socket: Socket) -> None:
        with suppress(ConnectionClosed):
            while True:
                while self.outbox:
                    await socket.send(self.outbox.popleft())
                self._has_output.clear()
                await self._has_output.wait()

    def _enqueue(self, message: dict[str, object]) -> None:
        super()._enqueue(message)
        self._has_output.set()

    def _go_offline(self) -> None:
        self.online = False
        self._notify(None)

    def _notify(self, message: Message | None) -> None:
        self._wake()
        for listener in self.listeners:
            listener(message)

    def _end(self, reason: Exception) -> None:
        self.online, self._ended = False, self._ended or reason
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()
