"""Waiting in the quick-match queue, through any outage."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from typing import TypeAlias

from websockets.asyncio.client import ClientConnection as Socket
from websockets.exceptions import ConnectionClosed

from samedeal_client.errors import Replaced, SignedOut
from samedeal_client.messages import GhostOffer, Matched, MatchLimit, decode
from samedeal_client.transport import redial


class QueueListener:
    """Override what you want to hear of."""

    def line_changed(self, online: bool) -> None:
        """The socket has opened, which puts you in the queue, or it is lost."""

    def ghost_offered(self) -> None:
        """Nobody has come for a while. You are still in the queue."""

    def limit_reached(self, matches: int, until: datetime) -> None:
        """You have met another waiting player too often for today. You are still in the queue."""


Open: TypeAlias = Callable[[], Awaitable[Socket]]


async def find_match(open_socket: Open, listener: QueueListener) -> str:
    socket = await open_socket()
    while True:
        async with socket:
            listener.line_changed(True)
            with suppress(ConnectionClosed):
                async for frame in socket:
                    match decode(frame):
                        case Matched(code):
                            return code
                        case GhostOffer():
                            listener.ghost_offered()
                        case MatchLimit(matches, until):
                            listener.limit_reached(matches, until)
        if socket.close_code == 4001:
            raise Replaced("you joined the queue from somewhere else")
        if socket.close_code == 4003:
            raise SignedOut
        listener.line_changed(False)
        socket = await redial(open_socket)
