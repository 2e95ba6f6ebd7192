"""Waits in the quick-match queue, through any outage."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import assert_never

from websockets.asyncio.client import ClientConnection as Socket

from samedeal_client.errors import Replaced, SignedOut
from samedeal_client.messages import GhostOffer, Matched, MatchLimit, Requeued, decode_queue
from samedeal_client.reconnect import CLOSE_REPLACED, CLOSE_SIGNED_OUT, stay_connected
from samedeal_client.transport import Sleep


class QueueListener:
    """Receives the queue's events. A subclass overrides the methods that it needs."""

    def line_changed(self, online: bool) -> None:
        """Reports that the socket has opened, which puts you in the queue, or has been lost."""

    def ghost_offered(self) -> None:
        """Reports that nobody has come for a while. You are still in the queue."""

    def limit_reached(self, matches: int, until: datetime) -> None:
        """Reports that you have met a waiting player too often today. You stay in the queue."""


async def find_match(
    open_socket: Callable[[], Awaitable[Socket]], listener: QueueListener, sleep: Sleep
) -> str:
    async def read(socket: Socket) -> str | None:
        listener.line_changed(True)
        async for frame in socket:
            match message := decode_queue(frame):
                case Matched():
                    return message.code
                case GhostOffer():
                    listener.ghost_offered()
                case MatchLimit():
                    listener.limit_reached(message.matches, message.until)
                case Requeued() | None:
                    pass
                case _:
                    assert_never(message)
        return None

    return await stay_connected(
        await open_socket(),
        read=read,
        reopen=open_socket,
        on_lost=lambda: listener.line_changed(False),
        final_closes={
            CLOSE_REPLACED: Replaced("you joined the queue from somewhere else"),
            CLOSE_SIGNED_OUT: SignedOut(),
        },
        sleep=sleep,
    )
