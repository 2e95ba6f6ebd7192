"""Large responses, such as replays and exports, at a bounded cost in memory.

A large body is sent in slices, as fast as the client reads, so no connection holds a copy. The
bodies in transit have a budget, in which a body that many clients fetch at once counts once.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final
from weakref import WeakValueDictionary

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.web.callers import Callers
from samedeal_server.web.http.adapter import drain

MAX_UNSLICED_BYTES: Final = 64 * 1024
MAX_BYTES: Final = 128 * 1024 * 1024
MAX_BYTES_PER_ADDRESS: Final = 32 * 1024 * 1024
MAX_DOWNLOADS_PER_ADDRESS: Final = 300

_SLICE_BYTES: Final = 16 * 1024
_QUEUE_SECONDS: Final = 20
_RETRY_SECONDS: Final = 10


class _Bodies:
    """The bodies in transit, to one address or to all."""

    def __init__(self) -> None:
        self.size = self.downloads = 0
        self._readers = Counter[int]()

    def has_room_for(self, body: bytes, max_size: int) -> bool:
        """Lets the last body overshoot, so that none is too large ever to be sent."""
        return self.size < max_size or id(body) in self._readers

    @contextmanager
    def holding(self, body: bytes) -> Iterator[None]:
        self._count(body, +1)
        try:
            yield
        finally:
            self._count(body, -1)

    def _count(self, body: bytes, change: int) -> None:
        before = self._readers.pop(id(body), 0)
        if after := before + change:
            self._readers[id(body)] = after
        self.size += len(body) * (bool(after) - bool(before))
        self.downloads += change


class Downloads:
    def __init__(self, limits: Limits, callers: Callers) -> None:
        self._limits, self._callers = limits, callers
        self._all = _Bodies()
        self._by_address = defaultdict[str, _Bodies](_Bodies)
        self._locks = WeakValueDictionary[str, asyncio.Lock]()

    @web.middleware
    async def send_in_slices(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        response = await handler(request)
        # Only a GET can be refused after its handler has run, and only a GET has a large body.
        if request.method == "GET" and isinstance(response, web.Response):
            body = response.body
            if isinstance(body, bytes) and len(body) > MAX_UNSLICED_BYTES:
                with self._budget(body, self._callers.address(request)), suppress(ConnectionError):
                    await _send(request, response, body)
        return response

    async def prepare_in_turn(self, handler: Handler, request: web.Request) -> web.StreamResponse:
        """Runs a costly handler for one request of an address at a time.

        Its other requests then hold no memory while they wait, and other addresses pass them.
        """
        lock = self._locks.setdefault(self._callers.address(request), asyncio.Lock())
        try:
            async with asyncio.timeout(_QUEUE_SECONDS):
                await lock.acquire()
        except TimeoutError:
            message = "your address's earlier downloads are still being prepared"
            raise ApiError("rate_limited", message, _RETRY_SECONDS) from None
        try:
            return await handler(request)
        finally:
            lock.release()

    @contextmanager
    def _budget(self, body: bytes, address: str) -> Iterator[None]:
        own = self._by_address[address]
        try:
            self._check_room(body, address, own)
            with self._all.holding(body), own.holding(body):
                yield
        finally:
            if not own.downloads:
                del self._by_address[address]

    def _check_room(self, body: bytes, address: str, own: _Bodies) -> None:
        has_too_many = own.downloads >= MAX_DOWNLOADS_PER_ADDRESS
        if self._limits.enabled and (
            has_too_many or not own.has_room_for(body, MAX_BYTES_PER_ADDRESS)
        ):
            self._limits.report("unfinished downloads", address)
            message = "your address has too many unfinished downloads"
            raise ApiError("rate_limited", message, _RETRY_SECONDS)
        if not self._all.has_room_for(body, MAX_BYTES):
            self._limits.report("unfinished downloads", None)
            message = "the server has no room for another download"
            raise ApiError("server_full", message, _RETRY_SECONDS)


async def _send(request: web.Request, response: web.Response, body: bytes) -> None:
    response.body = None
    response.headers[hdrs.CONTENT_LENGTH] = str(len(body))
    await response.prepare(request)
    for start in range(0, len(body), _SLICE_BYTES):
        # This copies, since a view that is left in the transport would keep the body alive.
        await response.write(body[start : start + _SLICE_BYTES])
        await drain(request)
        await asyncio.sleep(0)  # A client that keeps up must not hold the event loop.
