"""One TCP connection, between the event loop and aiohttp.

aiohttp reads ahead of the request that it is handling, and waits for ever on a client that does
not read. So it is given one request at a time: the head, then the body once a handler has begun.
Later bytes stay in a buffer, for the next request or for the websocket. Whenever the server waits
for the client, a deadline runs, and the connection may be dropped to make room for another.
"""

import asyncio
import socket
import struct
from contextlib import suppress
from typing import Final, cast

from aiohttp import StreamReader

from samedeal_server.common.clock import Clock, Timer
from samedeal_server.web.http.connections import Connections

MAX_HEAD_BYTES: Final = 32 * 1024
MAX_BYTES_AHEAD: Final = 64 * 1024
HEAD_SECONDS: Final = 30
STALL_SECONDS: Final = 30
IDLE_SECONDS: Final = 130  # This is longer than Caddy and nginx keep an idle connection.

_END_OF_HEAD: Final = b"\r\n\r\n"
_HEAD_TOO_LARGE: Final = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"Connection: close\r\nContent-Length: 0\r\n\r\n"
)
_RESET_ON_CLOSE: Final = struct.pack("ii", 1, 0)
_NO_PROTOCOL: Final = asyncio.Protocol()


class HttpConnection(asyncio.Protocol):
    """The protocol of a transport. It passes input on to `http`, which is aiohttp's protocol."""

    transport: asyncio.Transport

    def __init__(self, connections: Connections, http: asyncio.Protocol, clock: Clock) -> None:
        self._connections, self._http, self._clock = connections, http, clock
        self._buffer = b""
        """These bytes have arrived, and have not been passed on."""
        self._head_size, self._head_end = 0, b""
        self._body: StreamReader | None = None
        """This is the body of the latest request. It may still be arriving after the response."""
        self._body_left = 0
        self.is_responding = self._is_at_eof = False
        self._stall: asyncio.Event | None = None
        """This exists while the write buffer is full, and is set when it no longer is."""
        self._deadline: Timer | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        peer = transport.get_extra_info("peername")
        if peer and self._connections.admit(self, peer[0]):
            self._wait_for_client(HEAD_SECONDS)
        else:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        self._connections.remove(self)
        self._buffer, self._body = b"", None
        self._end_stall()
        self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        self._pass_on()

    def eof_received(self) -> bool:
        """Stays open while a response is due, since a client such as `nc` is still reading."""
        self._is_at_eof = True
        return self._head_end == _END_OF_HEAD

    def pause_writing(self) -> None:
        self._stall = asyncio.Event()
        self._wait_for_client(STALL_SECONDS)
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._end_stall()
        if self.is_responding:
            self._stop_waiting()
        self._http.resume_writing()

    def start_request(self, body: StreamReader, body_size: int) -> None:
        """Notes that a handler has the request whose head was passed on."""
        self.is_responding, self._body, self._body_left = True, body, body_size
        if not self._stall:
            self._stop_waiting()
        if self._body_left:  # The handler has its own deadline for the body.
            self._connections.start_waiting(self)
        self.transport.resume_reading()
        self._pass_on()

    def finish_handler(self) -> None:
        """Starts a deadline, since a response that fails halfway is never reported as finished."""
        if not self._stall:
            self._wait_for_client(STALL_SECONDS)

    def finish_response(self) -> None:
        """Notes that the whole response has been given to the transport."""
        self.is_responding = False
        self._head_size, self._head_end = 0, b""
        self._wait_for_client(STALL_SECONDS if self._stall else IDLE_SECONDS)
        self._pass_on()
        if self._head_end != _END_OF_HEAD:
            self.close_if_at_eof()

    async def drain(self) -> None:
        """Waits until the write buffer has room, or the connection is lost."""
        if self._stall:
            await self._stall.wait()

    def close_if_at_eof(self) -> None:
        if self._is_at_eof:
            self.transport.close()

    def upgrade(self) -> bytes:
        """Leaves the connection to a websocket, and returns what came after the handshake."""
        self._stop_waiting()
        self._http, self._body = _NO_PROTOCOL, None
        return self._take(len(self._buffer))

    def drop(self) -> None:
        if self.transport.get_write_buffer_size():
            # Otherwise the kernel would go on offering what it holds of the response.
            with suppress(OSError):
                own_socket = self.transport.get_extra_info("socket")
                own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        self.transport.abort()

    def _pass_on(self) -> None:
        if self.transport.is_closing():
            return
        if self._body_left and self._buffer:
            self._pass_body()
        if self.is_responding or self._body_left:
            if len(self._buffer) > MAX_BYTES_AHEAD:
                self.drop()
            return
        if self._buffer and self._head_end != _END_OF_HEAD:
            self._pass_head()
        if len(self._buffer) > MAX_BYTES_AHEAD:
            self.transport.pause_reading()  # `start_request` will say how much of it is a body.

    def _pass_head(self) -> None:
        if not self._head_size:
            self._buffer = self._buffer.lstrip(b"\r\n")  # Empty lines may precede a request.
            if self._buffer and self._body is not None:
                self._wait_for_client(HEAD_SECONDS)
        # The end of the head may have begun in the last read.
        before, end, _ = (self._head_end + self._buffer).partition(_END_OF_HEAD)
        head = self._take(len(before) + len(end) - len(self._head_end))
        self._head_size += len(head)
        self._head_end = (self._head_end + head)[-len(_END_OF_HEAD) :]
        if self._head_size > MAX_HEAD_BYTES:
            self.transport.write(_HEAD_TOO_LARGE)
            self.transport.close()
        else:
            self._http.data_received(head)

    def _pass_body(self) -> None:
        assert self._body is not None
        if not self._body.is_eof():
            part = self._take(self._body_left)
            self._body_left -= len(part)
            self._http.data_received(part)
            if self.is_responding and self._body.is_eof() and not self._stall:
                self._stop_waiting()

    def _take(self, size: int) -> bytes:
        taken, self._buffer = self._buffer[:size], self._buffer[size:]
        return taken

    def _end_stall(self) -> None:
        if self._stall:
            self._stall.set()
            self._stall = None

    def _wait_for_client(self, seconds: float) -> None:
        self._stop_waiting()
        self._deadline = self._clock.call_later(seconds, self.drop)
        self._connections.start_waiting(self)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
        self._connections.stop_waiting(self)
