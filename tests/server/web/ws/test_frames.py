"""The websocket protocol as a function of bytes, with no connection."""

import gc
import weakref
from string import ascii_letters

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from websockets.frames import BINARY, PING, PONG, TEXT, Frame
from websockets.protocol import Protocol, Side

from samedeal_server.web.ws import frames as frames_module
from samedeal_server.web.ws.frames import EMPTY_PING, Frames, parse_short_text, text_header
from tests.support.raw_socket import masked


@settings(derandomize=True)
@given(st.lists(st.text(max_size=200) | st.text(ascii_letters) | st.none()), st.data())
def test_messages_come_out_whole_however_the_bytes_are_cut(messages, data):
    wire = [masked(b"1", BINARY) if text is None else masked(text.encode()) for text in messages]
    stream, frames, received = b"".join(wire), Frames(), []
    ends = {len(b"".join(wire[:count])) for count in range(len(wire) + 1)}
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)))) | {len(stream)})
    for start, end in zip([0, *cuts], cuts, strict=False):
        received += frames.receive(stream[start:end])
        assert frames.data_to_send() == []
        assert frames.is_between_messages == (end in ends)
    assert received == messages


@settings(derandomize=True)
@given(st.binary(max_size=130), st.sampled_from([TEXT, BINARY]), st.booleans(), st.integers(-1, 1))
@example(b"\0\0a", TEXT, True, 0)
def test_the_fast_path_reads_a_frame_as_the_library_does(payload, opcode, fin, extra):
    frame = masked(payload, opcode, fin)
    data = (frame + b"\0")[: len(frame) + extra]
    is_plain = opcode is TEXT and fin and not extra and payload.isascii() and 0 < len(payload) < 126
    library = Protocol(Side.SERVER)
    library.receive_data(data)
    expected = library.events_received()[0].data.decode() if is_plain else None
    assert parse_short_text(data) == expected


def test_a_heartbeat_is_the_librarys_ping_and_its_pong_counts_as_a_frame():
    client, frames = Protocol(Side.CLIENT), Frames()
    client.receive_data(EMPTY_PING)
    assert client.events_received() == [Frame(PING, b"")]
    (pong,) = client.data_to_send()
    assert frames.receive(pong) == []
    assert (frames.non_message_frames, frames.data_to_send()) == (1, [])
    assert frames.receive(masked(b"next")) == ["next"]


def test_short_messages_keep_their_order_among_others():
    texts = ["a", "b", "é", "c", "", "d" * 200, "e"]
    assert Frames().receive(b"".join(masked(text.encode()) for text in texts)) == texts


def test_the_fast_path_unmasks_every_short_size():
    ascii_text = bytes(range(128)).decode()
    for size in range(1, 126):
        assert parse_short_text(masked(ascii_text[:size].encode())) == ascii_text[:size]


@pytest.mark.parametrize("size", [0, 1, 125, 126, 65_535, 65_536])
def test_the_fast_path_writes_a_frame_as_the_library_does(size):
    assert text_header(size) + bytes(size) == Frame(TEXT, bytes(size)).serialize(mask=False)


def test_the_librarys_parser_is_kept_only_while_a_frame_is_incomplete(monkeypatch):
    parsers = weakref.WeakSet()

    def make_parser(*args, **options):
        parsers.add(parser := Protocol(*args, **options))
        return parser

    def count_parsers():
        gc.collect()
        return len(parsers)

    monkeypatch.setattr(frames_module, "Protocol", make_parser)
    frames, ping = Frames(), masked(b"hello", PING)
    frames.receive(ping[:-1])
    assert (frames.data_to_send(), count_parsers()) == ([], 1)
    frames.receive(ping[-1:])
    assert frames.data_to_send() == [Frame(PONG, b"hello").serialize(mask=False)]
    assert count_parsers() == 0
