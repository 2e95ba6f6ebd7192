"""A TCP relay between the browser and the server that is slow, stalls, or dies without a word."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

FILLER_FRAME = b'\x81\x11{"type":"filler"}'


class BadLine:
    def __init__(self, target):
        self.url = None
        self.round_trip = 0.0
        self.up, self.down = asyncio.Event(), asyncio.Event()
        """Websocket bytes flow in a direction only while its event is set."""
        self.up.set()
        self.down.set()
        self._target = urlsplit(target)
        self._writers = set()
        self._dead = set()
        self._tasks = set()

    def cut(self):
        """Closes every connection, losing whatever was held back."""
        for writer in self._writers:
            writer.close()
        self.up.set()
        self.down.set()

    def go_dead(self):
        """Open websockets stay open but carry nothing more. New ones work."""
        self._dead |= self._writers

    async def serve(self, client_reader, client_writer):
        self._tasks.add(asyncio.current_task())
        writers = [client_writer]
        try:
            with suppress(OSError, asyncio.CancelledError):
                target = self._target
                reader, writer = await asyncio.open_connection(target.hostname, target.port)
                writers.append(writer)
                upgraded = asyncio.Event()
                await asyncio.gather(
                    self._pump(client_reader, writer, self.up, upgraded, client_writer),
                    self._pump(reader, client_writer, self.down, upgraded, client_writer),
                )
        finally:
            for each in writers:
                each.close()

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks)

    async def _pump(self, reader, writer, flowing, upgraded, browser):
        loop = asyncio.get_running_loop()
        while data := await reader.read(65536):
            if data.startswith(b"GET /ws/"):
                upgraded.set()
            if upgraded.is_set():
                self._writers.add(writer)
            if upgraded.is_set() and not data.startswith((b"GET ", b"HTTP/")):
                await self._hold(flowing, browser)
            delay = self.round_trip / 2 if upgraded.is_set() else 0
            loop.call_later(delay, self._deliver, writer, data)
        if writer not in self._dead:
            loop.call_later(self.round_trip / 2, writer.close)

    async def _hold(self, flowing, browser):
        """However long a test takes, the browser hears enough not to give up on the line."""
        while not flowing.is_set():
            self._deliver(browser, FILLER_FRAME)
            with suppress(TimeoutError):
                await asyncio.wait_for(flowing.wait(), 1)

    def _deliver(self, writer, data):
        if not writer.is_closing() and writer not in self._dead:
            writer.write(data)


@asynccontextmanager
async def bad_line_to(target):
    line = BadLine(target)
    listener = await asyncio.start_server(line.serve, "127.0.0.1", 0)
    line.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield line
    finally:
        listener.close()
        await line.close()
