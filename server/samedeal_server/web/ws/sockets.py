"""The open websockets: admitting them, running each in a task, and closing them all."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from typing import Final, TypeAlias

from aiohttp import WSCloseCode, web

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError, play_is_paused
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import DatabaseUnavailable, Fenced
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.rooms.journal import Journal
from samedeal_server.settings import Settings
from samedeal_server.web.http.adapter import switch_protocols
from samedeal_server.web.http.file_limit import max_sockets
from samedeal_server.web.ws.handshake import handshake_response
from samedeal_server.web.ws.heartbeats import Heartbeats
from samedeal_server.web.ws.reading import PolledReading, Reading
from samedeal_server.web.ws.socket import Outbox, Socket

logger = logging.getLogger(__name__)

Serve: TypeAlias = Callable[[Socket], Awaitable[None]]
"""Runs while a socket is open, in a task of its own. It should keep no request, which is large."""

_SHUTDOWN_SECONDS: Final = 0.6


class Sockets:
    def __init__(self, settings: Settings, limits: Limits, journal: Journal, clock: Clock) -> None:
        self._limits, self._journal, self._clock = limits, journal, clock
        self._open: dict[Socket, asyncio.Task[None]] = {}
        self._reading = Reading() if sys.platform == "win32" else PolledReading(clock)
        self._outbox, self._heartbeats = Outbox(), Heartbeats(clock, settings.heartbeat)
        self._max_sockets = max_sockets(settings)

    def __len__(self) -> int:
        return len(self._open)

    async def accept(self, request: web.Request, address: str, serve: Serve) -> web.StreamResponse:
        """Opens the websocket, and returns the response for the handler to return at once."""
        response = handshake_response(request)
        self._check_room_for(address)
        connection = await switch_protocols(request, response)
        if connection is None:
            raise ApiError("bad_request", "the connection closed during the handshake")
        socket = Socket(
            connection.transport,
            self._reading,
            self._outbox,
            self._heartbeats,
            self._clock,
            connection.upgrade(),
        )
        self._limits.count_socket(address, +1)
        self._open[socket] = asyncio.create_task(self._run(socket, address, serve))
        return response

    async def wait_closed(self) -> None:
        """Gives clients a moment to leave after `close_all`, and cuts off the rest."""
        if self._open:
            _, slow = await asyncio.wait(self._open.values(), timeout=_SHUTDOWN_SECONDS)
            for task in slow:
                task.cancel()
            await asyncio.gather(*slow, return_exceptions=True)
        self._reading.close()

    def close_all(self, code: int) -> None:
        for socket in self._open:
            socket.close(code)

    async def _run(self, socket: Socket, address: str, serve: Serve) -> None:
        try:
            try:
                await serve(socket)
            except (DatabaseUnavailable, Fenced):
                socket.close(RECONNECT)
            socket.close(WSCloseCode.OK)
            await socket.wait_closed()
        except Exception:
            logger.exception("a websocket failed")
        finally:
            socket.abort()
            del self._open[socket]
            self._limits.count_socket(address, -1)

    def _check_room_for(self, address: str) -> None:
        if self._journal.is_paused:
            raise play_is_paused()
        if len(self._open) >= self._max_sockets:
            self._limits.report(f"websockets ({self._max_sockets})", None)
            raise ApiError("server_full", "the server has no room for another connection", 10)
        self._limits.check_sockets(address)


SOCKETS: Final = web.AppKey("sockets", Sockets)
