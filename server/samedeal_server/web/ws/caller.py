"""Tracks the player behind a socket, and closes the socket when they are signed out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from typing import Final, Self

from aiohttp import web

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.race.seat import Player
from samedeal_server.rooms.audience import RECONNECT, SIGNED_OUT
from samedeal_server.rooms.inbox import PLAYER, Inbox
from samedeal_server.rooms.store.notices import Notice, PlayerSignedOut, TokenRevoked
from samedeal_server.rooms.topics import Topic, Topics
from samedeal_server.web.callers import sent_token
from samedeal_server.web.endpoints import CALLERS, SERVICES
from samedeal_server.web.tokens import hashed
from samedeal_server.web.ws.socket import Socket
from samedeal_server.web.ws.sockets import SOCKETS

PLAYER_SOCKETS: Final = Topic[tuple[str, int]]("player-sockets", tuple[str, int])
"""This node delivers a player's id with +1 as one of their sockets opens, and -1 as it closes."""


@dataclass(frozen=True, slots=True)
class SocketCaller:
    request: web.Request
    player: Player | None
    address: str
    sign_outs: int

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        callers, sign_outs = request.app[CALLERS], request.app[SERVICES][Inbox].sign_outs
        return cls(request, await callers.player(request), callers.address(request), sign_outs)

    @asynccontextmanager
    async def accept(self) -> AsyncIterator[tuple[web.StreamResponse, Socket | None]]:
        """Yields the response and the socket, or no socket if the caller was just signed out."""
        request, player = self.request, self.player
        inbox, topics = request.app[SERVICES][Inbox], request.app[SERVICES][Topics]
        own_topics = [PLAYER.of(player.id)] if player else []
        async with request.app[SOCKETS].accept(request, self.address) as (response, socket):
            subscriber = partial(_close_if_signed_out, socket, request)
            with closing(topics.subscribe(subscriber, *own_topics)):
                may_be_stale = player and inbox.sign_outs != self.sign_outs
                code = await self._close_code() if may_be_stale else None
                if code:
                    socket.close(code)
                try:
                    if player:
                        await topics.deliver(PLAYER_SOCKETS, (player.id, +1))
                    yield response, None if code else socket
                finally:
                    if player:
                        await topics.deliver(PLAYER_SOCKETS, (player.id, -1))

    async def _close_code(self) -> int | None:
        """Checks the token again. Returns the code to close with, or None if it still holds."""
        try:
            return None if await self.request.app[CALLERS].player(self.request) else SIGNED_OUT
        except ApiError:
            return SIGNED_OUT
        except DatabaseUnavailable:
            return RECONNECT


def _close_if_signed_out(socket: Socket, request: web.Request, notice: Notice) -> None:
    is_own_token = isinstance(notice, TokenRevoked) and (
        notice.token_hash == hashed(sent_token(request) or "")
    )
    if is_own_token or isinstance(notice, PlayerSignedOut):
        socket.close(SIGNED_OUT)
