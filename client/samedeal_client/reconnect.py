"""Keeps a websocket open through outages. Races, the queue and tournaments share this loop."""

import random
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Final, TypeVar

from websockets.asyncio.client import ClientConnection as Socket
from websockets.exceptions import ConnectionClosed

from samedeal_client.errors import ApiError, Closed, Unreachable
from samedeal_client.transport import Sleep

INITIAL_BACKOFF: Final = 0.1
MAX_BACKOFF: Final = 2.0

CLOSE_NORMAL: Final = 1000
CLOSE_REPLACED: Final = 4001
CLOSE_SIGNED_OUT: Final = 4003

T = TypeVar("T")


async def stay_connected(
    socket: Socket,
    *,
    read: Callable[[Socket], Awaitable[T | None]],
    reopen: Callable[[], Awaitable[Socket]],
    on_lost: Callable[[], object],
    final_closes: Mapping[int | None, Closed],
    sleep: Sleep,
) -> T:
    """Runs `read` on the socket, and on each one that replaces it, until `read` has a result.

    A close code in `final_closes` raises the error given for it. After any other loss, this calls
    `on_lost`, and then `reopen` until that succeeds or the server refuses for good.
    """
    while True:
        try:
            with suppress(ConnectionClosed):
                if (result := await read(socket)) is not None:
                    return result
        finally:
            await socket.close()
        if error := final_closes.get(socket.close_code):
            raise error
        on_lost()
        socket = await retry(reopen, sleep, at_once=False)


async def retry(attempt: Callable[[], Awaitable[T]], sleep: Sleep, *, at_once: bool = True) -> T:
    """Calls `attempt`, with growing pauses, until it succeeds or the server refuses for good."""
    backoff, retry_after = INITIAL_BACKOFF, 0.0
    while True:
        if not at_once:
            # The jitter keeps a restarted server's players from all returning at once.
            await sleep(max(retry_after, backoff * random.uniform(0.5, 1)))
            backoff = min(2 * backoff, MAX_BACKOFF)
        at_once, retry_after = False, 0.0
        try:
            return await attempt()
        except Unreachable:
            continue
        except ApiError as error:
            if not error.retryable:
                raise
            retry_after = error.retry_after
