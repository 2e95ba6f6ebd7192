"""One websocket on a real TCP connection, with a frozen clock and no server around it."""

import asyncio
from socket import SHUT_RDWR, create_server

import pytest
from websockets.frames import CLOSE, CONT, PING, PONG, TEXT, Close, Frame

from samedeal_server.web.ws.heartbeats import Heartbeats
from samedeal_server.web.ws.reading import PolledReading, Reading
from samedeal_server.web.ws.socket import CLOSE_SECONDS, MAX_NON_MESSAGE_FRAMES, Outbox, Socket
from tests.support.clock import MovableClock
from tests.support.raw_socket import RawClient, masked
from tests.support.wire import eventually

HEARTBEAT = 10
HELLO = masked(b"hello")


class Echo:
    """A reader that sends each message back, unless `is_ready` is cleared."""

    def __init__(self, socket):
        self.socket, self.is_ready, self.refused = socket, asyncio.Event(), 0
        self.is_ready.set()

    def take(self, text):
        if self.is_ready.is_set():
            self.socket.send(b"binary" if text is None else text.encode())
        else:
            self.refused += 1
        return self.is_ready.is_set()

    async def wait(self):
        await self.is_ready.wait()


class Client(RawClient):
    """A client that also holds the server's end, as `transport`, `socket` and `echo`."""

    def serve(self, transport, reading):
        self.transport, self.clock = transport, MovableClock(frozen=True)
        heartbeats = Heartbeats(self.clock, HEARTBEAT)
        self.socket = Socket(transport, reading, Outbox(), heartbeats, self.clock, b"")
        self.echo = Echo(self.socket)
        self.reading = asyncio.create_task(self.socket.read(self.echo))

    async def pass_heartbeat_checks(self, count):
        for _ in range(count):
            self.clock.advance(HEARTBEAT / 2)
            await asyncio.sleep(0)

    async def next_close_code(self):
        frame = await self.next()
        assert frame.opcode is CLOSE
        return Close.parse(frame.data).code


@pytest.fixture(params=["polled", "as on Windows"])
async def client(request):
    reading = PolledReading(MovableClock(frozen=True)) if request.param == "polled" else Reading()
    with create_server(("127.0.0.1", 0)) as listener:
        client = Client(*await asyncio.open_connection(*listener.getsockname()))
        accepted, _ = listener.accept()
    loop = asyncio.get_running_loop()
    transport, _ = await loop.connect_accepted_socket(asyncio.Protocol, accepted)
    client.serve(transport, reading)
    yield client
    client.writer.transport.abort()
    transport.abort()
    client.echo.is_ready.set()
    await client.reading
    reading.close()


async def test_a_message_may_come_in_fragments_with_a_ping_between(client):
    client.writer.write(masked(b"hel", fin=False) + masked(b"there?", PING))
    assert await client.next() == Frame(PONG, b"there?")
    client.writer.write(masked(b"lo", CONT))
    assert await client.next() == Frame(TEXT, b"hello")


async def test_the_end_of_a_frame_is_not_taken_for_a_frame(client):
    binary_header = bytes([0x82, 0x80 | len(HELLO), 0, 0, 0, 0])
    client.writer.write(masked(b"", PING) + binary_header)
    assert (await client.next()).opcode is PONG
    client.writer.write(HELLO)
    assert await client.next() == Frame(TEXT, b"binary")


async def test_a_new_message_before_the_last_fragment_is_a_protocol_error(client):
    client.writer.write(masked(b"{", fin=False) + masked(b"", PING))
    assert (await client.next()).opcode is PONG
    client.writer.write(HELLO)
    assert await client.next_close_code() == 1002


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (masked(Close(1000, "").serialize(), CLOSE), 1000),
        (Frame(TEXT, b"hello").serialize(mask=False), 1002),
        (masked(b"\xff"), 1007),
        (masked(bytes(4000), fin=False) + masked(bytes(97), CONT), 1009),
    ],
    ids=["asked to", "unmasked", "not UTF-8", "too large in all"],
)
async def test_the_server_closes_with_a_code_that_says_why(client, data, code):
    client.writer.write(data)
    assert await client.next_close_code() == code
    await eventually(client.reader.at_eof)
    await eventually(client.reading.done)


async def test_a_client_may_close_and_go_without_waiting_for_the_reply(client):
    # The event loop has no turn between these lines, so the loss is not noticed first.
    client.writer.get_extra_info("socket").shutdown(SHUT_RDWR)
    client.socket.data_received(masked(Close(1001, "").serialize(), CLOSE))
    client.socket.send(b"{}")
    await eventually(client.reading.done)


async def test_a_client_that_ignores_a_close_is_disconnected(client):
    client.socket.close(1012)
    assert await client.next_close_code() == 1012
    assert not client.transport.is_closing()
    client.clock.advance(CLOSE_SECONDS)
    await eventually(client.transport.is_closing)


async def test_a_flood_of_frames_that_are_no_messages_is_cut_off(client):
    client.writer.write(masked(b"", PONG) * 1000 + HELLO)
    assert await client.next() == Frame(TEXT, b"hello")
    client.writer.write(masked(b"", PONG))
    await eventually(client.transport.is_closing)
    await eventually(client.reading.done)


async def test_a_client_that_answers_pings_stays_and_its_count_of_pongs_starts_again(client):
    for _ in range(2):
        await client.pass_heartbeat_checks(2)
        assert (await client.next()).opcode is PING
        client.writer.write(masked(b"", PONG) * MAX_NON_MESSAGE_FRAMES + HELLO)
        assert await client.next() == Frame(TEXT, b"hello")


async def test_a_silent_client_is_pinged_and_then_disconnected(client):
    await client.pass_heartbeat_checks(2)
    assert (await client.next()).opcode is PING
    assert not client.transport.is_closing()
    await client.pass_heartbeat_checks(1)
    assert client.transport.is_closing()


async def test_a_socket_whose_message_waits_is_pinged_and_not_dropped(client):
    client.echo.is_ready.clear()
    client.writer.write(HELLO)
    await eventually(lambda: client.echo.refused)
    await client.pass_heartbeat_checks(4)
    assert [(await client.next()).opcode for _ in range(4)] == [PING] * 4
    client.writer.write(masked(b"", PONG))
    client.echo.is_ready.set()
    assert await client.next() == Frame(TEXT, b"hello")


async def test_what_is_sent_after_a_waiting_message_stays_with_the_sender(client):
    client.echo.is_ready.clear()
    client.writer.write(masked(bytes(4000)) * 8000)  # The kernel's buffers hold less than this.
    await eventually(lambda: client.echo.refused)
    for _ in range(3000):  # That many turns of the event loop would read it all.
        await asyncio.sleep(0)
    assert client.echo.refused == 1
    assert client.writer.transport.get_write_buffer_size() > 0


async def test_frames_that_wait_for_one_write_go_in_order_and_before_a_close(client):
    client.socket.send(b"first")
    client.socket.send(b"second")
    client.socket.close(1012)
    client.socket.send(b"too late")
    assert [await client.next(), await client.next()] == [
        Frame(TEXT, b"first"),
        Frame(TEXT, b"second"),
    ]
    assert await client.next_close_code() == 1012
