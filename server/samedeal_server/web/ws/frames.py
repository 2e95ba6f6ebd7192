"""The websocket protocol after the handshake, with no I/O: bytes in, messages and replies out."""

from functools import lru_cache
from typing import Final

from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import OPEN, SERVER, Protocol

_MAX_MESSAGE_BYTES: Final = 4096
_MAX_SHORT_BYTES: Final = 125
_WHOLE_TEXT: Final = 0x81
_MASKED: Final = 0x80


class Frames(Protocol):
    """websockets' own state machine, which answers pings, closes and faults by itself."""

    def __init__(self) -> None:
        super().__init__(SERVER, max_size=_MAX_MESSAGE_BYTES)
        self._is_text, self._so_far = False, b""
        self._is_whole, self._unframed = True, 0
        self.idle_frames = 0
        """Those that completed no message, so that no rate has counted them."""

    @property
    def is_open(self) -> bool:
        return self.state is OPEN

    @property
    def is_between_messages(self) -> bool:
        return self._is_whole and not self._unframed

    def messages_in(self, data: bytes) -> list[str | None]:
        """Those that `data` completes. None stands for a binary one."""
        self.receive_data(data)
        self._unframed += len(data)
        messages: list[str | None] = []
        frames = self.events_received()
        for frame in frames:
            assert isinstance(frame, Frame)
            self._unframed -= len(frame.data) + (6 if len(frame.data) <= _MAX_SHORT_BYTES else 8)
            if frame.opcode is Opcode.TEXT or frame.opcode is Opcode.BINARY:
                self._is_text, self._so_far = frame.opcode is Opcode.TEXT, b""
            elif frame.opcode is not Opcode.CONT:
                continue
            self._so_far += frame.data
            self._is_whole = frame.fin
            if frame.fin:
                try:
                    messages.append(self._so_far.decode() if self._is_text else None)
                except UnicodeDecodeError:
                    self.fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
                    break
        self.idle_frames += len(frames) - len(messages)
        return messages


def lone_text(data: bytes) -> str | None:
    """The message, if `data` is exactly one short frame of ASCII, as nearly every read is.

    Between messages this spares `Frames`, which would be a fifth of a move's cost.
    """
    size = len(data) - 6
    if 0 < size <= _MAX_SHORT_BYTES and data[0] == _WHOLE_TEXT and data[1] == _MASKED | size:
        text: bytes = apply_mask(data[6:], data[2:6])
        if text.isascii():
            return text.decode()
    return None


@lru_cache(maxsize=4096)
def text_header(size: int) -> bytes:
    """A server does not mask, so all frames of one size begin alike."""
    return Frame(Opcode.TEXT, bytes(size)).serialize(mask=False)[:-size]
