"""Open websockets: admitting them, writing to them without waiting, and closing them all."""

import asyncio
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from aiohttp import WSCloseCode, web

from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.limits import Limits
from samedeal_server.race.problems import Problem, play_is_paused
from samedeal_server.settings import Settings

LARGEST_FRAME: Final = 4096
_MOST_UNREAD: Final = 512 * 1024
_CLOSING_SECONDS: Final = 1.0
_FINAL_TEXT: Final = 0x81


class Socket:
    """A room's `Connection`.

    aiohttp's `send_str` and `close` wait for a client that has stopped reading, and a queue and a
    task per socket cost nearly half as much again per move. So frames go straight to the
    transport, and a client that lets too many pile up is cut off.
    """

    __slots__ = ("_closing", "_transport", "frames")

    def __init__(self, frames: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self.frames = frames
        self._transport = transport
        self._closing: asyncio.Task[bool] | None = None

    @property
    def is_open(self) -> bool:
        return self._closing is None and not self._transport.is_closing()

    def send(self, frame: bytes) -> None:
        if not self.is_open or self.frames.closed:
            return
        if self._transport.get_write_buffer_size() > _MOST_UNREAD:
            self._transport.abort()
        else:
            self._transport.write(_header(len(frame)) + frame)

    def close(self, code: int) -> None:
        if self._closing is None:
            self._closing = asyncio.create_task(self.frames.close(code=code, drain=False))
            asyncio.get_running_loop().call_later(_CLOSING_SECONDS, self._transport.abort)

    async def wait_closed(self) -> None:
        self.close(WSCloseCode.OK)
        assert self._closing is not None
        await self._closing


class Sockets:
    def __init__(self, settings: Settings, limits: Limits, journal: Journal) -> None:
        self._settings, self._limits, self._journal = settings, limits, journal
        self._open: set[Socket] = set()

    def __len__(self) -> int:
        return len(self._open)

    @asynccontextmanager
    async def accept(self, request: web.Request, address: str) -> AsyncIterator[Socket]:
        frames = web.WebSocketResponse(
            heartbeat=self._settings.heartbeat,
            max_msg_size=LARGEST_FRAME + 1,  # aiohttp refuses a frame of exactly this size
            compress=False,  # it would take a socket from 14 KB to 117 KB
        )
        transport = request.transport
        if transport is None or not frames.can_prepare(request):
            raise Problem("bad_request", "this address takes only websocket connections")
        self._check_room_for(address)
        socket = Socket(frames, transport)
        try:
            await frames.prepare(request)
        except ConnectionError:
            raise Problem("bad_request", "the connection closed during the handshake") from None
        self._open.add(socket)
        self._limits.count_socket(address, +1)
        try:
            yield socket
        except BaseException:
            transport.abort()
            raise
        else:
            await socket.wait_closed()
        finally:
            self._open.remove(socket)
            self._limits.count_socket(address, -1)

    def close_all(self, code: int) -> None:
        for socket in self._open:
            socket.close(code)

    def _check_room_for(self, address: str) -> None:
        if self._journal.is_paused:
            raise play_is_paused()
        if len(self._open) >= self._settings.max_sockets:
            raise Problem("server_full", "the server has no room for another connection", 10)
        self._limits.check_sockets(address)


SOCKETS: Final = web.AppKey("sockets", Sockets)


def _header(size: int) -> bytes:
    if size < 126:
        return struct.pack("!BB", _FINAL_TEXT, size)
    if size < 1 << 16:
        return struct.pack("!BBH", _FINAL_TEXT, 126, size)
    return struct.pack("!BBQ", _FINAL_TEXT, 127, size)
