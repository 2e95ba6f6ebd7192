"""Builds the public lobby while anyone looks at it, and sends it to this node's sockets."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final, NoReturn

import msgspec
from msgspec.structs import astuple

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.lobby.queries import overview
from samedeal_server.features.lobby.race_service import ListedRaceFinder
from samedeal_server.features.lobby.rules import LobbyChanged, LobbyView
from samedeal_server.features.presence.service import Presence
from samedeal_server.rooms.clients import ClientSocket

_MIN_GAP_SECONDS: Final = 0.25
_UPDATE_SECONDS: Final = 1
_WAIT_SECONDS: Final = 10
_BYTES_PER_SECOND: Final = 4 * 1024 * 1024
"""Changes are sent less often to a crowd, so that all their frames together stay within this."""
_SOCKETS_PER_TURN: Final = 50
_CROWD: Final = 50
"""With this many sockets open, a new one gets the last frame and does not hasten the next."""


class PublicLobby:
    def __init__(self, database: Database, presence: Presence, finder: ListedRaceFinder) -> None:
        self._database, self._presence, self._finder = database, presence, finder
        self._sent: dict[ClientSocket, bytes] = {}
        """Holds each socket's last frame, which is empty for one that has had none."""
        self._requested: asyncio.Future[LobbyView] | None = None
        self._wanted = asyncio.Event()
        self._frame, self._quiet_until = b"", 0.0
        self._last: LobbyView | None = None
        self._recent_until = 0.0

    def recent_view(self) -> LobbyView | None:
        return self._last if asyncio.get_running_loop().time() < self._recent_until else None

    async def view(self) -> LobbyView:
        """Waits for the next build, which all who ask meanwhile share."""
        built = self._requested = self._requested or asyncio.Future[LobbyView]()
        self._wanted.set()
        await asyncio.wait([built], timeout=_WAIT_SECONDS)
        if not built.done():
            raise ApiError("unavailable", "the lobby cannot be read; try again in a moment", 1)
        return built.result()

    @contextmanager
    def sending_to(self, socket: ClientSocket) -> Iterator[None]:
        if len(self._sent) >= _CROWD and self.recent_view():
            self._sent[socket] = self._frame
            socket.send(self._frame)
        else:
            self._sent[socket] = b""
            self._wanted.set()
        try:
            yield
        finally:
            del self._sent[socket]

    async def run(self) -> NoReturn:
        while True:
            if not self._requested:
                pause = _UPDATE_SECONDS - _MIN_GAP_SECONDS if self._sent else None
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wanted.wait(), pause)
            self._wanted.clear()
            requested, self._requested, sockets = self._requested, None, list(self._sent)
            view = self._last = await self._build()
            self._recent_until = asyncio.get_running_loop().time() + _UPDATE_SECONDS
            if requested:
                requested.set_result(view)
            await self._send(sockets, msgspec.json.encode(LobbyChanged(*astuple(view))))
            await asyncio.sleep(_MIN_GAP_SECONDS)

    async def _build(self) -> LobbyView:
        await self._presence.store()
        read = await self._database.read(overview)
        races, more = await self._finder.find(read.nodes)
        return LobbyView(read.online, read.queues, races, more, read.waiting, read.recent)

    async def _send(self, sockets: list[ClientSocket], frame: bytes) -> None:
        """Sends the frame to those who lack it. A socket drops a reader who falls behind."""
        if frame != self._frame:
            self._frame = frame
        now = asyncio.get_running_loop().time()
        is_due, count = now >= self._quiet_until, 0
        for socket in sockets:
            last = self._sent.get(socket, self._frame)
            if last is not self._frame and (is_due or not last):
                self._sent[socket] = self._frame
                socket.send(frame)
                count += 1
                if count % _SOCKETS_PER_TURN == 0:
                    await asyncio.sleep(0)
        if is_due:
            self._quiet_until = now + count * len(frame) / _BYTES_PER_SECOND
