"""The open websockets: admitting them, and closing them all."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Final

from aiohttp import WSCloseCode, web
from websockets.utils import accept_key

from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.limits import Limits
from samedeal_server.race.problems import Problem, play_is_paused
from samedeal_server.settings import Settings
from samedeal_server.web.socket import Socket


class Sockets:
    def __init__(self, settings: Settings, limits: Limits, journal: Journal) -> None:
        self._settings, self._limits, self._journal = settings, limits, journal
        self._open: set[Socket] = set()

    def __len__(self) -> int:
        return len(self._open)

    @asynccontextmanager
    async def accept(
        self, request: web.Request, address: str
    ) -> AsyncIterator[tuple[web.StreamResponse, Socket]]:
        """The handler returns the response once it is done with the socket."""
        transport = request.transport
        if transport is None or not web.WebSocketResponse(compress=False).can_prepare(request):
            raise Problem("bad_request", "this address takes only websocket connections")
        self._check_room_for(address)
        response = _switching_protocols(request)
        try:
            await response.prepare(request)
        except ConnectionError:
            raise Problem("bad_request", "the connection closed during the handshake") from None
        socket = Socket(transport, self._settings.heartbeat)
        self._open.add(socket)
        self._limits.count_socket(address, +1)
        try:
            yield response, socket
            socket.close(WSCloseCode.OK)
            await socket.wait_closed()
        finally:
            transport.abort()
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


def _switching_protocols(request: web.Request) -> web.StreamResponse:
    """It takes up no offer of compression, which would add 100 KB to each socket."""
    headers = {
        "Upgrade": "websocket",
        "Connection": "upgrade",
        "Sec-WebSocket-Accept": accept_key(request.headers["Sec-WebSocket-Key"]),
    }
    return web.StreamResponse(status=HTTPStatus.SWITCHING_PROTOCOLS, headers=headers)
