"""Who is behind a socket, from its handshake until they are signed out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Self

from aiohttp import web

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.race.seat import Player
from samedeal_server.rooms.audience import RECONNECT, SIGNED_OUT
from samedeal_server.web.callers import sent_token
from samedeal_server.web.endpoints import CALLERS, SITE
from samedeal_server.web.ws.socket import Socket
from samedeal_server.web.ws.sockets import SOCKETS


@dataclass(frozen=True, slots=True)
class SocketCaller:
    request: web.Request
    player: Player | None
    address: str
    sign_outs: int

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        callers, sign_outs = request.app[CALLERS], request.app[SITE].signed_in.sign_outs
        return cls(request, await callers.player(request), callers.address(request), sign_outs)

    @asynccontextmanager
    async def accept(self) -> AsyncIterator[tuple[web.StreamResponse, Socket | None]]:
        """Gives no socket if the caller was signed out during the handshake."""
        request, player = self.request, self.player
        signed_in, token = request.app[SITE].signed_in, sent_token(request)
        async with request.app[SOCKETS].accept(request, self.address) as (response, socket):
            with signed_in.holding(socket, player.id, token) if player and token else nullcontext():
                may_be_stale = player and signed_in.sign_outs != self.sign_outs
                code = await self._close_code() if may_be_stale else None
                if code:
                    socket.close(code)
                yield response, None if code else socket

    async def _close_code(self) -> int | None:
        """The code to close with, unless the token still holds."""
        try:
            return None if await self.request.app[CALLERS].player(self.request) else SIGNED_OUT
        except ApiError:
            return SIGNED_OUT
        except DatabaseUnavailable:
            return RECONNECT
