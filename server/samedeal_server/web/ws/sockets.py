"""The open websockets: admitting them, and closing them all."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from aiohttp import WSCloseCode, web

from samedeal_server.common.errors import ApiError, play_is_paused
from samedeal_server.common.limits import Limits
from samedeal_server.rooms.journal import Journal
from samedeal_server.settings import Settings
from samedeal_server.web.http.adapter import switch_protocols
from samedeal_server.web.http.file_limit import max_sockets
from samedeal_server.web.ws.handshake import handshake_response
from samedeal_server.web.ws.socket import Socket


class Sockets:
    def __init__(self, settings: Settings, limits: Limits, journal: Journal) -> None:
        self._settings, self._limits, self._journal = settings, limits, journal
        self._open: set[Socket] = set()
        self._max_sockets = max_sockets(settings)

    def __len__(self) -> int:
        return len(self._open)

    @asynccontextmanager
    async def accept(
        self, request: web.Request, address: str
    ) -> AsyncIterator[tuple[web.StreamResponse, Socket]]:
        """Yields the open socket, and the response for the handler to return afterwards."""
        response = handshake_response(request)
        self._check_room_for(address)
        connection = await switch_protocols(request, response)
        if connection is None:
            raise ApiError("bad_request", "the connection closed during the handshake")
        transport, heartbeat = connection.transport, self._settings.heartbeat
        socket = Socket(transport, connection.clock, heartbeat, connection.upgrade())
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
        if len(self._open) >= self._max_sockets:
            self._limits.report(f"websockets ({self._max_sockets})", None)
            raise ApiError("server_full", "the server has no room for another connection", 10)
        self._limits.check_sockets(address)


SOCKETS: Final = web.AppKey("sockets", Sockets)
