"""A slow line between the browser and Caddy, as a relay of TCP connections.

Chromium's own throttling charges nothing for opening a connection. Here the handshakes of TCP and
TLS each cost a round trip, as they do on a phone. The name's lookup, loss and TCP's slow start are
left out.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final, Self

ROUND_TRIP_SECONDS: Final = 0.15
DOWN_BITS_PER_SECOND: Final = 1_600_000
UP_BITS_PER_SECOND: Final = 750_000
_CHUNK_BYTES: Final = 2920


class _Direction:
    """All connections share its bandwidth."""

    def __init__(self, bits_per_second: int) -> None:
        self._bits_per_second, self._free_at = bits_per_second, 0.0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()

        def arrive(data: bytes) -> None:
            if not writer.is_closing():
                writer.write(data)

        with suppress(ConnectionError):
            while data := await reader.read(_CHUNK_BYTES):
                # The loop's timers keep their order only if they are a millisecond apart.
                seconds = max(len(data) * 8 / self._bits_per_second, 0.001)
                self._free_at = max(self._free_at, loop.time()) + seconds
                loop.call_at(self._free_at + ROUND_TRIP_SECONDS / 2, arrive, data)
                await asyncio.sleep(self._free_at - loop.time())
        await asyncio.sleep(ROUND_TRIP_SECONDS)
        writer.close()


class Line:
    def __init__(self, port: int, upstream: int) -> None:
        self._port, self._upstream = port, upstream
        self._up, self._down = _Direction(UP_BITS_PER_SECOND), _Direction(DOWN_BITS_PER_SECOND)
        self._writers: list[asyncio.StreamWriter] = []

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Self]:
        async with await asyncio.start_server(self._relay, "127.0.0.1", self._port):
            yield self
            await self.hang_up()

    async def hang_up(self) -> None:
        """Closes every connection, as the time between two visits does."""
        while self._writers:
            self._writers.pop().transport.abort()
        await asyncio.sleep(2 * ROUND_TRIP_SECONDS)

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, requests = await asyncio.open_connection("127.0.0.1", self._upstream)
        self._writers += writer, requests
        await asyncio.sleep(ROUND_TRIP_SECONDS)  # This is TCP's handshake.
        await asyncio.gather(self._up.carry(reader, requests), self._down.carry(answers, writer))
