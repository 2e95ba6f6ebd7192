"""One TCP connection, between the event loop and aiohttp.

aiohttp reads ahead of the request that it is answering, and waits for ever on a client that does
not read. So it is given one request at a time: the head, then the body once a handler has begun.
What comes behind stays here, for the next request or for the websocket. Whenever the server waits
for the client, a deadline runs, and the connection may be dropped to make room for another.
"""

import asyncio
import socket
import struct
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final, cast

from aiohttp import StreamReader, hdrs, web

from samedeal_server.common.clock import Clock, Timer
from samedeal_server.web.http.connections import Connections

MAX_HEAD_BYTES: Final = 32 * 1024
MAX_BYTES_AHEAD: Final = 64 * 1024
HEAD_SECONDS: Final = 30
STALL_SECONDS: Final = 30
IDLE_SECONDS: Final = 130  # longer than Caddy and nginx keep an idle connection to us

_END_OF_HEAD: Final = b"\r\n\r\n"
_HEAD_TOO_LARGE: Final = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"Connection: close\r\nContent-Length: 0\r\n\r\n"
)
_RESET_ON_CLOSE: Final = struct.pack("ii", 1, 0)

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


class HttpConnection(asyncio.Protocol):
    def __init__(self, connections: Connections, http: asyncio.Protocol, clock: Clock) -> None:
        self._connections, self._http, self._clock = connections, http, clock
        self._ahead = b""
        """What has arrived, and aiohttp has not been given."""
        self._head_size, self._head_end = 0, b""
        self._body: StreamReader | None = None
        """That of the request which is being answered, or was answered before it had all come."""
        self._body_left = 0
        self._is_answering = self._is_stalled = self._is_at_eof = False
        self._deadline: Timer | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        peer = transport.get_extra_info("peername")
        if peer and self._connections.admit(self, peer[0]):
            self._wait_for_client(HEAD_SECONDS)
        else:
            self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        self._connections.remove(self)
        self._ahead, self._body = b"", None
        self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._ahead += data
        self._pass_on()

    def eof_received(self) -> bool:
        """Stays open while an answer is due, since a client such as `nc` is still reading."""
        self._is_at_eof = True
        return self._head_end == _END_OF_HEAD

    def pause_writing(self) -> None:
        self._is_stalled = True
        self._wait_for_client(STALL_SECONDS)
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._is_stalled = False
        if self._is_answering:
            self._stop_waiting()
        self._http.resume_writing()

    def begin(self, request: web.BaseRequest) -> None:
        """Notes that a handler has the request whose head was passed on."""
        self._is_answering, self._body = True, request.content
        self._body_left = sys.maxsize if _is_chunked(request) else request.content_length or 0
        if not self._is_stalled:
            self._stop_waiting()
        if self._body_left:  # the handler has a deadline of its own for the body
            self._connections.start_waiting(self)
        self._transport.resume_reading()
        self._pass_on()

    def finish(self) -> None:
        """Notes that the whole answer has been given to the transport."""
        if self._body is not None:
            self._is_answering = False
            self._head_size, self._head_end = 0, b""
            self._wait_for_client(STALL_SECONDS if self._is_stalled else IDLE_SECONDS)
            self._pass_on()
            if self._head_end != _END_OF_HEAD:
                self.close_if_at_eof()

    def close_if_at_eof(self) -> None:
        if self._is_at_eof:
            self._transport.close()

    def upgrade(self) -> bytes:
        """Leaves the connection to a websocket, and returns what came behind the handshake."""
        self._stop_waiting()
        ahead, self._ahead = self._ahead, b""
        return ahead

    def drop(self) -> None:
        if self._transport.get_write_buffer_size():
            # Otherwise the kernel would go on offering what it holds of the answer.
            with suppress(OSError):
                own_socket = self._transport.get_extra_info("socket")
                own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        self._transport.abort()

    def _pass_on(self) -> None:
        if self._transport.is_closing():
            return
        if self._body_left and self._ahead:
            self._pass_body()
        if self._is_answering or self._body_left:
            if len(self._ahead) > MAX_BYTES_AHEAD:
                self.drop()
            return
        if self._ahead and self._head_end != _END_OF_HEAD:
            self._pass_head()
        if len(self._ahead) > MAX_BYTES_AHEAD:
            self._transport.pause_reading()  # until `begin` says how much of it is a body

    def _pass_head(self) -> None:
        if not self._head_size:
            self._ahead = self._ahead.lstrip(b"\r\n")  # HTTP allows empty lines before a request
            if self._ahead and self._body is not None:
                self._wait_for_client(HEAD_SECONDS)
        # The end of the head may have begun in the last read.
        before, end, _ = (self._head_end + self._ahead).partition(_END_OF_HEAD)
        head = self._take(len(before) + len(end) - len(self._head_end))
        self._head_size += len(head)
        self._head_end = (self._head_end + head)[-len(_END_OF_HEAD) :]
        if self._head_size > MAX_HEAD_BYTES:
            self._transport.write(_HEAD_TOO_LARGE)
            self._transport.close()
        else:
            self._http.data_received(head)

    def _pass_body(self) -> None:
        assert self._body is not None
        if not self._body.is_eof():
            part = self._take(self._body_left)
            self._body_left -= len(part)
            self._http.data_received(part)
            if self._is_answering and self._body.is_eof() and not self._is_stalled:
                self._stop_waiting()

    def _take(self, size: int) -> bytes:
        taken, self._ahead = self._ahead[:size], self._ahead[size:]
        return taken

    def _wait_for_client(self, seconds: float) -> None:
        self._stop_waiting()
        self._deadline = self._clock.call_later(seconds, self.drop)
        self._connections.start_waiting(self)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
        self._connections.stop_waiting(self)


def connection_of(transport: asyncio.Transport) -> HttpConnection:
    return cast(HttpConnection, transport.get_protocol())


async def handle_in_turn(handler: Handler, request: web.BaseRequest) -> web.StreamResponse:
    """Tells the connection of a request's start and end. A middleware would not see them all."""
    if request.transport is not None:
        connection = connection_of(request.transport)
        connection.begin(request)
        # aiohttp gives each request a task, which ends once the answer is written.
        task = asyncio.current_task()
        assert task is not None
        task.add_done_callback(lambda _: connection.finish())
    return await handler(request)


async def close_after_encoded_body(request: web.Request, response: web.StreamResponse) -> None:
    """No request may follow a body in chunks, whose end only aiohttp knows, or a compressed one.

    aiohttp closes unannounced if that is corrupt, and a proxy would lose someone else's request.
    """
    if _is_chunked(request) or hdrs.CONTENT_ENCODING in request.headers:
        response.force_close()
        response.headers["Connection"] = "close"


def _is_chunked(request: web.BaseRequest) -> bool:
    return request.body_exists and request.content_length is None
