"""Reading real connections one by one or together, with a frozen clock."""

import asyncio
import socket
import struct
from contextlib import ExitStack, closing

import pytest

from samedeal_server.web.ws.reading import (
    BUSY_READS_A_SECOND,
    POLL_SECONDS,
    SAMPLE_SECONDS,
    PolledReading,
)
from tests.support.clock import MovableClock
from tests.support.wire import eventually


class Connection(asyncio.Protocol):
    """The server's end of a connection. `peer` is the other end."""

    def __init__(self, reading, peer):
        self.reading, self.peer = reading, peer
        self.received, self.is_lost = asyncio.Queue(), False

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if data == b"fault":
            raise ValueError("a fault")
        self.received.put_nowait(data)

    def connection_lost(self, exc):
        self.reading.stop(self.transport)
        self.is_lost = True

    async def passes(self, data):
        self.peer.send(data)
        return await self.received.get() == data


@pytest.fixture
def clock():
    return MovableClock(frozen=True)


@pytest.fixture
async def connect(clock):
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        reading = stack.enter_context(closing(PolledReading(clock)))

        async def connect():
            peer = stack.enter_context(socket.create_connection(listener.getsockname()))
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            transport, connection = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: Connection(reading, peer), listener.accept()[0]
            )
            stack.callback(transport.abort)
            reading.start(transport)
            return connection

        yield connect
    await asyncio.sleep(0)


async def read_for_a_sample(connection, clock, reads):
    for _ in range(reads - 1):
        assert await connection.passes(b"move")
    clock.advance(SAMPLE_SECONDS)
    assert await connection.passes(b"move")


async def test_a_server_below_the_busy_rate_reads_at_once(connect, clock):
    north = await connect()
    await read_for_a_sample(north, clock, round(BUSY_READS_A_SECOND * SAMPLE_SECONDS) - 1)
    assert await north.passes(b"move")


async def test_a_busy_server_reads_all_sockets_by_a_timer_until_it_is_quiet_again(connect, clock):
    north, south = await connect(), await connect()
    await read_for_a_sample(north, clock, round(BUSY_READS_A_SECOND * SAMPLE_SECONDS) + 1)
    north.peer.send(b"first")
    south.peer.send(b"second")
    for _ in range(100):
        await asyncio.sleep(0)
    assert (north.received.qsize(), south.received.qsize()) == (0, 0)
    while north.received.empty() or south.received.empty():
        clock.advance(POLL_SECONDS)
        await asyncio.sleep(0)
    assert (await north.received.get(), await south.received.get()) == (b"first", b"second")
    clock.advance(SAMPLE_SECONDS)
    assert await north.passes(b"third")
    assert await south.passes(b"fourth")


@pytest.mark.parametrize("how", ["closes", "resets", "causes a fault"])
async def test_a_connection_that_ends_leaves_the_others_and_its_descriptor_usable(
    connect, caplog, how
):
    north, south = await connect(), await connect()
    if how == "resets":
        north.peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    elif how == "causes a fault":
        north.peer.send(b"fault")
    north.peer.close()
    await eventually(lambda: north.is_lost)
    assert await south.passes(b"move")
    assert await (await connect()).passes(b"move")
    assert caplog.messages == ["a websocket failed"] * (how == "causes a fault")
