"""Tracks the player behind a socket, and closes the socket when they are signed out."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Final, Self

from aiohttp import web

from samedeal_server.common.errors import ApiError
from samedeal_server.race.seat import Player
from samedeal_server.rooms.audience import SIGNED_OUT
from samedeal_server.rooms.inbox import PLAYER, Inbox
from samedeal_server.rooms.store.notices import Notice, PlayerSignedOut, TokenRevoked
from samedeal_server.rooms.topics import Topic, Topics
from samedeal_server.web.callers import forget_player, sent_token
from samedeal_server.web.endpoints import CALLERS, SERVICES
from samedeal_server.web.tokens import hashed
from samedeal_server.web.ws.socket import Socket
from samedeal_server.web.ws.sockets import SOCKETS, Serve

PLAYER_SOCKETS: Final = Topic[tuple[str, int]]("player-sockets", tuple[str, int])
"""This node delivers a player's id with +1 as one of their sockets opens, and -1 as it closes."""


@dataclass(slots=True)
class SocketCaller:
    player: Player | None
    address: str
    _sign_outs: int
    _request: web.Request | None
    """It is dropped once the socket is open, to free its memory."""

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        callers, sign_outs = request.app[CALLERS], request.app[SERVICES][Inbox].sign_outs
        return cls(await callers.player(request), callers.address(request), sign_outs, request)

    async def accept(self, serve: Serve) -> web.StreamResponse:
        """Opens the websocket, and runs `serve` unless the caller was just signed out."""
        request = self._request
        assert request is not None
        if self.player:
            serve = partial(self._serve_player, self.player, serve)
        else:
            self._request = None
        return await request.app[SOCKETS].accept(request, self.address, serve)

    async def _serve_player(self, player: Player, serve: Serve, socket: Socket) -> None:
        request, self._request = self._request, None
        assert request is not None
        inbox, topics = request.app[SERVICES][Inbox], request.app[SERVICES][Topics]
        subscriber = partial(_close_if_signed_out, socket, hashed(sent_token(request) or ""))
        with closing(topics.subscribe(subscriber, PLAYER.of(player.id))):
            if inbox.sign_outs != self._sign_outs and not await _is_signed_in(request):
                socket.close(SIGNED_OUT)
                return
            del request
            try:
                await topics.deliver(PLAYER_SOCKETS, (player.id, +1))
                await serve(socket)
            finally:
                await topics.deliver(PLAYER_SOCKETS, (player.id, -1))


async def _is_signed_in(request: web.Request) -> bool:
    forget_player(request)
    try:
        return await request.app[CALLERS].player(request) is not None
    except ApiError:
        return False


def _close_if_signed_out(socket: Socket, token_hash: str, notice: Notice) -> None:
    is_own_token = isinstance(notice, TokenRevoked) and notice.token_hash == token_hash
    if is_own_token or isinstance(notice, PlayerSignedOut):
        socket.close(SIGNED_OUT)
