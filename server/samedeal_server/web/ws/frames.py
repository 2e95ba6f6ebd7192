"""The websocket protocol after the handshake, with no I/O: bytes in, messages and replies out.

The Sans-I/O layer of websockets parses frames, and answers pings, closes and protocol errors. The
two frames of a move, one short text in and one text out, have a fast path that follows RFC 6455,
section 5.2, and so do the two of a heartbeat. The tests hold that path to the library's results.
"""

import struct
from functools import lru_cache
from typing import Final

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

_MAX_MESSAGE_BYTES: Final = 4096
_MAX_SHORT_PAYLOAD: Final = 125
_FINAL_TEXT: Final = 0x81
_MASKED: Final = 0x80
_EMPTY_PONG_HEADER: Final = b"\x8a\x80"
EMPTY_PING: Final = b"\x89\x00"


class Frames:
    """The protocol state of one websocket.

    Between messages an open socket has no state, so the library's `Protocol` is made when needed
    and dropped afterwards. It is part of a reference cycle. One that lived as long as its socket
    would stay in memory until a full garbage collection, which the server seldom runs.
    """

    def __init__(self) -> None:
        self._protocol: Protocol | None = None
        self._is_text, self._message = False, b""
        self._is_message_complete, self._partial_frame_bytes = True, 0
        self.non_message_frames = 0
        """This counts the frames that completed no message, which no rate limit has seen."""

    @property
    def is_open(self) -> bool:
        return self._protocol is None or self._protocol.state is State.OPEN

    @property
    def is_between_messages(self) -> bool:
        return self._is_message_complete and not self._partial_frame_bytes

    def receive(self, data: bytes) -> list[str | None]:
        """Returns the messages that `data` completes. None stands for a binary message."""
        if self._protocol is None and len(data) == 6 and data.startswith(_EMPTY_PONG_HEADER):
            self.non_message_frames += 1
            return []
        messages: list[str | None] = []
        while self._protocol is None and len(data) > 6:
            end = 6 + (data[1] & ~_MASKED)
            if (text := parse_short_text(data[:end])) is None:
                break
            messages.append(text)
            data = data[end:]
        return messages + self._parse(data) if data else messages

    def send_close(self, code: int) -> None:
        self._get_protocol().send_close(code)

    def data_to_send(self) -> list[bytes]:
        """Returns the control frames that are due. An empty item stands for the end of stream."""
        if self._protocol is None:
            return []
        data = self._protocol.data_to_send()
        if self.is_open and self.is_between_messages:
            self._protocol = None
        return data

    def _parse(self, data: bytes) -> list[str | None]:
        protocol = self._get_protocol()
        protocol.receive_data(data)
        self._partial_frame_bytes += len(data)
        messages: list[str | None] = []
        frames = protocol.events_received()
        for frame in frames:
            assert isinstance(frame, Frame)
            size = len(frame.data)
            self._partial_frame_bytes -= size + (6 if size <= _MAX_SHORT_PAYLOAD else 8)
            if frame.opcode is Opcode.TEXT or frame.opcode is Opcode.BINARY:
                self._is_text, self._message = frame.opcode is Opcode.TEXT, b""
            elif frame.opcode is not Opcode.CONT:
                continue
            self._message += frame.data
            self._is_message_complete = frame.fin
            if frame.fin:
                try:
                    messages.append(self._message.decode() if self._is_text else None)
                except UnicodeDecodeError:
                    protocol.fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
                    break
        self.non_message_frames += len(frames) - len(messages)
        return messages

    def _get_protocol(self) -> Protocol:
        self._protocol = self._protocol or Protocol(Side.SERVER, max_size=_MAX_MESSAGE_BYTES)
        return self._protocol


def parse_short_text(data: bytes) -> str | None:
    """Returns the message if `data` is exactly one short frame of ASCII, as nearly every read is.

    The result holds only between messages.
    """
    size = len(data) - 6
    if 0 < size <= _MAX_SHORT_PAYLOAD and data[0] == _FINAL_TEXT and data[1] == _MASKED | size:
        mask = (data[2:6] * 32)[:size]
        text = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
        if text.isascii():
            return text.decode()
    return None


@lru_cache(maxsize=4096)
def text_header(size: int) -> bytes:
    """Returns the header of a text frame. A server does not mask, so only the size matters."""
    if size <= _MAX_SHORT_PAYLOAD:
        return struct.pack("!BB", _FINAL_TEXT, size)
    if size < 2**16:
        return struct.pack("!BBH", _FINAL_TEXT, 126, size)
    return struct.pack("!BBQ", _FINAL_TEXT, 127, size)
