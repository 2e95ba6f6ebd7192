"""The websocket protocol itself, as bytes on a real socket."""

import gc
import json
import weakref
from socket import SHUT_RDWR

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import BINARY, CLOSE, CONT, PING, PONG, TEXT, Close, Frame

from samedeal_server.web.ws.frames import Frames, parse_short_text
from tests.support.raw_socket import RawClient, handshake, masked
from tests.support.wire import eventually

PING_MESSAGE = b'{"type":"ping"}'


@pytest.fixture
def heartbeat():
    """So long that no silence is what ends a socket."""
    return 600


@pytest.fixture
async def watcher(serve, sqlite_url, heartbeat):
    server = await serve(sqlite_url, heartbeat=heartbeat)
    client = RawClient(*await handshake(server, await server.new_race(await server.guest())))
    client.server = server
    assert await client.next_type() == "snapshot"
    yield client
    client.writer.transport.abort()


async def test_a_message_may_come_in_fragments_with_a_ping_between(watcher):
    watcher.writer.write(masked(PING_MESSAGE[:5], fin=False) + masked(b"hello", PING))
    assert await watcher.next() == Frame(PONG, b"hello")
    watcher.writer.write(masked(PING_MESSAGE[5:], CONT))
    assert await watcher.next_type() == "pong"


async def test_the_end_of_a_frame_is_not_taken_for_a_frame(watcher):
    inner = masked(PING_MESSAGE)
    head = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])
    watcher.writer.write(masked(b"", PING) + head)
    assert (await watcher.next()).opcode is PONG
    watcher.writer.write(inner)
    assert await watcher.next_type() == "error"


async def test_a_new_message_before_the_last_fragment_is_a_fault(watcher):
    watcher.writer.write(masked(b"{", fin=False) + masked(b"", PING))
    assert (await watcher.next()).opcode is PONG
    watcher.writer.write(masked(PING_MESSAGE))
    assert Close.parse((await watcher.next()).data).code == 1002


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (masked(Close(1000, "").serialize(), CLOSE), 1000),
        (Frame(TEXT, PING_MESSAGE).serialize(mask=False), 1002),
        (masked(b"\xff"), 1007),
        (masked(bytes(4000), fin=False) + masked(bytes(97), CONT), 1009),
    ],
    ids=["asked to", "unmasked", "not UTF-8", "too large in all"],
)
async def test_the_server_closes_with_a_code_that_says_why(watcher, data, code):
    watcher.writer.write(data)
    assert Close.parse((await watcher.next()).data).code == code
    assert await watcher.reader.read() == b""
    await eventually(lambda: not any(room.audience for room in watcher.server.rooms))


async def test_a_client_may_close_and_go_without_waiting_for_the_answer(watcher):
    [room] = watcher.server.rooms
    [socket] = [visitor.connection for visitor in room.audience]
    # With no turn of the event loop between these, so that the loss is not noticed first.
    watcher.writer.get_extra_info("socket").shutdown(SHUT_RDWR)
    socket.data_received(masked(Close(1001, "").serialize(), CLOSE))
    socket.send(b"{}")
    await eventually(lambda: not room.audience)


async def test_a_flood_of_frames_that_are_no_messages_is_cut_off(watcher):
    watcher.writer.write(masked(b"", PONG) * 1000 + masked(PING_MESSAGE))
    assert await watcher.next_type() == "pong"
    watcher.writer.write(masked(b"", PONG))
    await eventually(lambda: not any(room.audience for room in watcher.server.rooms))


@pytest.mark.parametrize("heartbeat", [1])
async def test_a_client_that_answers_pings_stays_and_is_forgiven_its_idle_frames(watcher):
    for _ in range(2):
        assert (await watcher.next()).opcode is PING
        watcher.writer.write(masked(b"", PONG) * 600)
    watcher.writer.write(masked(PING_MESSAGE))
    assert await watcher.next_type() == "pong"


@pytest.mark.parametrize("heartbeat", [0.5])
async def test_a_socket_whose_message_waits_is_pinged_and_not_dropped(watcher):
    journal = watcher.server.journal
    journal.pause("the test", "it wants to")
    watcher.writer.write(masked(PING_MESSAGE))
    assert [(await watcher.next()).opcode for _ in range(4)] == [PING] * 4
    watcher.writer.write(masked(b"", PONG))
    journal.resume("the test")
    while (frame := await watcher.next()).opcode is PING:
        pass
    assert json.loads(frame.data)["type"] == "pong"


async def test_what_is_sent_behind_a_waiting_message_stays_with_the_sender(watcher):
    watcher.server.journal.pause("the test", "it wants to")
    watcher.writer.write(masked(bytes(4000)) * 8000)  # more than the kernel's buffers hold
    for _ in range(100):  # turns enough to read it all
        await watcher.server.get("/healthz")
    assert watcher.writer.transport.get_write_buffer_size() > 0
    watcher.server.journal.resume("the test")


async def test_a_closed_socket_is_freed_without_the_collector(watcher):
    [room] = watcher.server.rooms
    [socket] = [weakref.ref(visitor.connection) for visitor in room.audience]
    gc.disable()
    try:
        watcher.writer.close()
        await eventually(lambda: socket() is None)
    finally:
        gc.enable()


@settings(derandomize=True)
@given(st.lists(st.text(max_size=200) | st.none()), st.data())
def test_messages_come_out_whole_however_the_bytes_are_cut(messages, data):
    wire = [masked(b"1", BINARY) if text is None else masked(text.encode()) for text in messages]
    stream, frames, received = b"".join(wire), Frames(), []
    ends = {len(b"".join(wire[:count])) for count in range(len(wire) + 1)}
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)))) | {len(stream)})
    for start, end in zip([0, *cuts], cuts, strict=False):
        received += frames.receive(stream[start:end])
        assert frames.is_between_messages == (end in ends)
    assert received == messages


@settings(derandomize=True)
@given(st.binary(max_size=130), st.sampled_from([TEXT, BINARY]), st.booleans(), st.integers(-1, 1))
def test_the_short_cut_reads_a_frame_as_the_library_does(payload, opcode, fin, extra):
    frame = masked(payload, opcode, fin)
    data = (frame + b"\0")[: len(frame) + extra]
    is_plain = opcode is TEXT and fin and not extra and payload.isascii() and 0 < len(payload) < 126
    assert parse_short_text(data) == (Frames().receive(data)[0] if is_plain else None)
