"""One websocket, from its handshake on.

aiohttp would wake a task for each frame, and wait for a client that has stopped reading. Here a
frame is acted on in the event loop's own callback, answers go straight to the transport, and a
client that lets too many pile up is cut off. While a frame has to wait no more is read, so TCP
holds the sender back and no queue grows.
"""

import asyncio
from contextlib import suppress
from typing import Final, Protocol

from samedeal_server.web.ws.frames import Frames, lone_text, text_header

_MAX_UNSENT: Final = 512 * 1024
_PARSED_AT_ONCE: Final = 2048  # then the other sockets have a turn
_MAX_IDLE_FRAMES: Final = 1000  # from one beat to the next
_CLOSING_SECONDS: Final = 1.0


class Reader(Protocol):
    def take(self, text: str | None) -> bool:
        """False if the message has to wait. None stands for a binary one."""

    async def wait(self) -> None:
        """Until it is worth offering that message again."""


class Socket(asyncio.Protocol):
    """A room's `Connection`. It takes the transport over from aiohttp."""

    def __init__(self, transport: asyncio.Transport, heartbeat: float, early: bytes) -> None:
        """`early` is what the client sent before it had the answer to its handshake."""
        self._transport, self._http = transport, transport.get_protocol()
        self._frames = Frames()
        self._reader: Reader = _Ignorer()
        self._unparsed = early
        self._untaken: list[str | None] = []
        self._is_stuck = asyncio.Event()
        if early:
            self._is_stuck.set()  # until `read` has a reader for it
        self._is_open, self._is_lost = True, False
        self._is_idle = not early
        """It is open, and the next byte begins a message that has none ahead of it."""
        self._beat_seconds, self._silent_beats = heartbeat / 2, 0
        self._timer = asyncio.get_running_loop().call_later(self._beat_seconds, self._beat)
        transport.set_protocol(self)

    def send(self, frame: bytes) -> None:
        if self._is_open:
            self._write(text_header(len(frame)) + frame)

    def close(self, code: int) -> None:
        if self._is_open:
            if self._frames.is_open:
                self._frames.send_close(code)
            self._send_replies()

    async def read(self, reader: Reader | None = None) -> None:
        """Until either side begins to close. Without a reader, messages are ignored."""
        self._reader = reader or self._reader
        while self._is_open:
            await self._get_unstuck()

    async def wait_closed(self) -> None:
        while not self._is_lost:
            await self._get_unstuck()

    def data_received(self, data: bytes) -> None:
        self._silent_beats = 0
        if self._is_idle and (text := lone_text(data)) and self._reader.take(text):
            return
        self._unparsed += data
        if not self._read_some():
            self._transport.pause_reading()
            self._is_stuck.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_open, self._is_lost = False, True
        self._timer.cancel()
        self._is_stuck.set()
        self._http.connection_lost(exc)
        # Without these cycles a socket is freed at once, not at the next full collection.
        self._reader, self._untaken = _Ignorer(), []
        self._frames.parser.close()

    async def _get_unstuck(self) -> None:
        await self._is_stuck.wait()
        await (self._reader.wait() if self._untaken and self._is_open else asyncio.sleep(0))
        if not self._is_lost and self._read_some():
            self._is_stuck.clear()
            self._transport.resume_reading()

    def _read_some(self) -> bool:
        """Returns whether all that has arrived is dealt with."""
        self._is_idle = False
        if not self._untaken:
            self._untaken = self._frames.messages_in(self._unparsed[:_PARSED_AT_ONCE])
            self._unparsed = self._unparsed[_PARSED_AT_ONCE:]
            if self._frames.idle_frames > _MAX_IDLE_FRAMES:
                self._abort()
        while self._untaken:
            if self._is_open and not self._reader.take(self._untaken[0]):
                return False
            del self._untaken[0]
        self._send_replies()
        self._is_idle = self._is_open and not self._unparsed and self._frames.is_between_messages
        return not self._unparsed

    def _send_replies(self) -> None:
        for reply in self._frames.data_to_send():
            if not reply:
                with suppress(OSError):  # the client may have gone without waiting for it
                    self._transport.write_eof()
            elif self._is_open:
                self._write(reply)
        if self._is_open and not self._frames.is_open:
            self._is_open = self._is_idle = False
            self._timer.cancel()
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(_CLOSING_SECONDS, self._transport.abort)
            self._is_stuck.set()  # wakes `read`

    def _write(self, data: bytes) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNSENT:
            self._abort()
        else:
            self._transport.write(data)

    def _beat(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._beat_seconds, self._beat)
        self._frames.idle_frames = 0
        # No pong is read while it is stuck, but a ping still shows up a client that has gone.
        is_stuck = self._is_stuck.is_set()
        self._silent_beats = 0 if is_stuck else self._silent_beats + 1
        if self._silent_beats == 2 or (is_stuck and self._frames.is_open):
            self._frames.send_ping(b"")
            self._send_replies()
        elif self._silent_beats > 2:
            self._abort()

    def _abort(self) -> None:
        self._is_open = self._is_idle = False
        self._transport.abort()


class _Ignorer:
    """Ten messages a second."""

    _has_waited = False

    def take(self, text: str | None) -> bool:
        has_waited, self._has_waited = self._has_waited, False
        return has_waited

    async def wait(self) -> None:
        await asyncio.sleep(0.1)
        self._has_waited = True
