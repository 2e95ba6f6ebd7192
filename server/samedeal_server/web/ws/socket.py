"""One websocket, from its handshake on.

aiohttp's own websocket would wake a task for each frame, and wait for a client that has stopped
reading. Here a message is handled in the event loop's callback, replies wait for no task,
and a client that lets too many pile up is disconnected. While a message has to wait,
reading is paused, so TCP holds the sender back and no queue grows.
"""

import asyncio
from contextlib import suppress
from typing import Final, Protocol

from samedeal_server.common.clock import Clock, Timer
from samedeal_server.web.ws.frames import EMPTY_PING, Frames, parse_short_text, text_header
from samedeal_server.web.ws.heartbeats import Heartbeats
from samedeal_server.web.ws.reading import Reading

MAX_UNSENT_BYTES: Final = 512 * 1024
MAX_NON_MESSAGE_FRAMES: Final = 1000  # The count starts again at each heartbeat check.
CLOSE_SECONDS: Final = 1.0
_MAX_BYTES_PER_PARSE: Final = 2048  # After this many, the other sockets have a turn.


class Reader(Protocol):
    def take(self, text: str | None) -> bool:
        """Handles a message, or returns False if it has to wait. None stands for a binary one."""

    async def wait(self) -> None:
        """Waits until it is worth offering the refused message again."""


class Outbox:
    """Has each socket write all its frames of one turn of the event loop in one system call."""

    def __init__(self) -> None:
        self._sockets: list[Socket] = []

    def add(self, socket: "Socket") -> None:
        if not self._sockets:
            asyncio.get_running_loop().call_soon(self._flush)
        self._sockets.append(socket)

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.flush()


class Socket(asyncio.Protocol):
    """A room's `ClientSocket`, and the protocol of its transport after the handshake."""

    def __init__(
        self,
        transport: asyncio.Transport,
        reading: Reading,
        outbox: Outbox,
        heartbeats: Heartbeats,
        clock: Clock,
        early_data: bytes,
    ) -> None:
        """Replaces the transport's protocol, which is still told when the connection is lost.

        `early_data` is what the client sent before it had the response to its handshake.
        """
        self._transport, self._http = transport, transport.get_protocol()
        self._clock, self._frames = clock, Frames()
        self._reading, self._outbox, self._unwritten = reading, outbox, bytearray()
        self._reader: Reader = _DiscardingReader()
        self._unparsed = early_data
        self._pending: list[str | None] = []
        self._paused = asyncio.Event()
        """This is set while input is waiting, and on closing. It wakes the socket's task."""
        if early_data:
            self._paused.set()  # The data waits until `read` has a reader for it.
        self._is_open, self._is_lost = True, False
        self._can_use_fast_path = not early_data
        """The socket is open, no message is pending, and the next byte begins a message."""
        self._heartbeats, self._silent_checks = heartbeats, 0
        self._close_deadline: Timer | None = None
        heartbeats.add(self)
        transport.set_protocol(self)
        reading.start(transport)

    def send(self, frame: bytes) -> None:
        if self._is_open:
            if not self._unwritten:
                self._outbox.add(self)
            self._unwritten += text_header(len(frame)) + frame

    def flush(self) -> None:
        data, self._unwritten = self._unwritten, bytearray()
        if data and self._is_open:
            self._write(data)

    def close(self, code: int) -> None:
        if self._is_open:
            if self._frames.is_open:
                self._frames.send_close(code)
            self._send_control_frames()

    def abort(self) -> None:
        self._is_open = self._can_use_fast_path = False
        self._transport.abort()

    async def read(self, reader: Reader | None = None) -> None:
        """Passes messages to `reader`, or discards them, until either side begins to close."""
        self._reader = reader or self._reader
        while self._is_open:
            await self._resume_when_ready()

    async def wait_closed(self) -> None:
        while not self._is_lost:
            await self._resume_when_ready()

    def check_heartbeat(self) -> None:
        """Pings at the second check in a row without input, and disconnects at the third."""
        self._frames.non_message_frames = 0
        # No pong is read while reading is paused, but a ping still reveals a client that has gone.
        is_paused = self._paused.is_set()
        self._silent_checks = 0 if is_paused else self._silent_checks + 1
        if self._silent_checks == 2 or (is_paused and self._frames.is_open):
            self._write(EMPTY_PING)
        elif self._silent_checks > 2:
            self.abort()

    def data_received(self, data: bytes) -> None:
        self._silent_checks = 0
        if self._can_use_fast_path and (text := parse_short_text(data)) and self._reader.take(text):
            return
        self._unparsed += data
        if not self._process_input():
            self._reading.stop(self._transport)
            self._paused.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_open, self._is_lost = False, True
        self._reading.stop(self._transport)
        self._heartbeats.discard(self)
        if self._close_deadline:
            self._close_deadline.cancel()
        self._paused.set()
        self._http.connection_lost(exc)
        # The reader refers to this socket. Without that cycle, both are freed at once.
        self._reader, self._pending = _DiscardingReader(), []

    async def _resume_when_ready(self) -> None:
        await self._paused.wait()
        await (self._reader.wait() if self._pending and self._is_open else asyncio.sleep(0))
        if not self._is_lost and self._process_input():
            self._paused.clear()
            self._reading.start(self._transport)

    def _process_input(self) -> bool:
        """Handles a bounded part of the input, and returns whether that was all of it."""
        self._can_use_fast_path = False
        if self._unparsed and not self._pending:
            self._pending = self._frames.receive(self._unparsed[:_MAX_BYTES_PER_PARSE])
            self._unparsed = self._unparsed[_MAX_BYTES_PER_PARSE:]
            if self._frames.non_message_frames > MAX_NON_MESSAGE_FRAMES:
                self.abort()
        while self._pending:
            if self._is_open and not self._reader.take(self._pending[0]):
                return False
            del self._pending[0]
        self._send_control_frames()
        is_done = not self._unparsed
        self._can_use_fast_path = self._is_open and is_done and self._frames.is_between_messages
        return is_done

    def _send_control_frames(self) -> None:
        for data in self._frames.data_to_send():
            self.flush()
            if not data:
                with suppress(OSError):  # The client may have gone without waiting for this.
                    self._transport.write_eof()
            elif self._is_open:
                self._write(data)
        if self._is_open and not self._frames.is_open:
            self._is_open = self._can_use_fast_path = False
            self._heartbeats.discard(self)
            self._close_deadline = self._clock.call_later(CLOSE_SECONDS, self._transport.abort)
            self._paused.set()

    def _write(self, data: bytes | bytearray) -> None:
        if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.abort()
        else:
            self._transport.write(data)


class _DiscardingReader:
    """A reader that discards messages, at most ten a second."""

    _has_waited = False

    def take(self, text: str | None) -> bool:
        has_waited, self._has_waited = self._has_waited, False
        return has_waited

    async def wait(self) -> None:
        await asyncio.sleep(0.1)
        self._has_waited = True
