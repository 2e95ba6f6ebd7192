"""TCP on loopback that can be broken: a node's cables, and the balancer in front of the nodes."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from itertools import cycle

_COMMAND_TAG = re.compile(rb"C\0\0\0.([A-Z]+(?: \d+)*)\0", re.DOTALL)
_JOURNAL_APPEND = [b"BEGIN", b"UPDATE 1", b"INSERT 0 1"]


class Cable:
    """Relays each connection to the next of `ports` that accepts it. With several, it balances."""

    def __init__(self, *ports):
        self._ports, self._count = cycle(ports), len(ports)
        self._refusing = False
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._relays = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.reset()
        await asyncio.gather(*self._relays, return_exceptions=True)

    def reset(self):
        """Both ends see their connections close, and so do new ones."""
        self._refusing = True
        for relay in self._relays:
            relay.cancel()

    def silence(self):
        """Nothing arrives, and neither end is told."""
        self._flowing.clear()

    def mend(self):
        self._refusing = False
        self._flowing.set()

    def watcher(self):
        """Gives what is awaited with each chunk of one connection, before it is passed on."""
        return lambda data, is_request: self._flowing.wait()

    def _accept(self, reader, writer):
        if self._refusing:
            writer.close()
            return
        relay = asyncio.create_task(self._relay(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _relay(self, near_reader, near_writer):
        for _ in range(self._count):
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", next(self._ports))
                break
        else:
            return
        watch = self.watcher()
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._copy(near_reader, writer, watch, True))
                group.create_task(self._copy(reader, near_writer, watch, False))
        except* OSError:
            pass
        finally:
            writer.close()

    async def _copy(self, reader, writer, watch, is_request):
        with suppress(OSError):
            while data := await reader.read(65536):
                await watch(data, is_request)
                writer.write(data)
                await writer.drain()
        await self._flowing.wait()
        raise ConnectionResetError


class DatabaseCable(Cable):
    """Reads enough of PostgreSQL's protocol to catch the commit of a player's action."""

    _trap = None

    @asynccontextmanager
    async def in_commit(self, *, stored):
        """Holds back a COMMIT, or if `stored` its answer, and at the end drops that connection."""
        caught, released = asyncio.Event(), asyncio.Event()
        self._trap = stored, caught, released
        try:
            await caught.wait()
            yield
        finally:
            self._trap = None
            released.set()

    def watcher(self):
        done = []  # the statements of the open transaction

        async def watch(data, is_request):
            await self._flowing.wait()
            if not is_request:
                done.extend(_COMMAND_TAG.findall(data))
            if b"COMMIT\0" in data and done[:3] == _JOURNAL_APPEND and self._trap:
                stored, caught, released = self._trap
                if stored != is_request:
                    self._trap = None
                    caught.set()
                    await released.wait()
                    raise ConnectionResetError
            if not is_request and data.endswith(b"Z\0\0\0\x05I"):  # ready, and in no transaction
                done.clear()

        return watch
