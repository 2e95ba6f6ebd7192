"""Runs an aiohttp application behind `HttpConnection`, and tells that of each request's progress.

It uses documented hooks: a runner's `server` as a protocol factory, a middleware for the start of
a request, and an access logger for its end. This is also the only module that relies on what
aiohttp does not document, which is why pyproject.toml caps aiohttp's version:

- The exceptions for malformed HTTP. aiohttp logs them with a traceback and with the bad header,
  which may hold a token. It has no setting to turn that off.
- `Application.middlewares`, so that no application can be served without the middleware.
- A protocol whose `transport` is cleared forgets its connection without closing it, which is how
  a websocket takes over. aiohttp's own cannot pause reading on request, wakes a task for each
  frame, and keeps 12 KB of its request for as long as it is open.
- `Application._handle`, which is the only way to route a request that came over no connection.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Final

from aiohttp import web
from aiohttp.abc import AbstractAccessLogger
from aiohttp.http import HttpProcessingError  # noqa: TID251
from aiohttp.typedefs import Handler

from samedeal_server.common.clock import Clock
from samedeal_server.web.http.connection import HttpConnection
from samedeal_server.web.http.connections import Connections

logger = logging.getLogger(__name__)

ProtocolFactory = Callable[[], asyncio.Protocol]

BODY_ERRORS: Final = (ConnectionError, web.RequestPayloadError)  # noqa: TID251
"""Reading a body raises one of these if it is incomplete or badly encoded."""
# aiohttp raises UnicodeEncodeError for an `Expect` header that it cannot quote in its refusal.
_CLIENT_ERRORS: Final = (*BODY_ERRORS, HttpProcessingError, UnicodeEncodeError)
_SHUTDOWN_SECONDS: Final = 0.6


@asynccontextmanager
async def serving(
    app: web.Application, connections: Connections, clock: Clock, max_body_bytes: int
) -> AsyncIterator[ProtocolFactory]:
    """Starts `app`, and yields the protocol factory for its listening socket."""
    logger.addFilter(_is_server_error)
    app.middlewares.insert(0, _report_handler)
    app.on_response_prepare.append(_close_after_encoded_body)
    runner = web.AppRunner(
        app,
        logger=logger,
        access_log_class=_ResponseReporter,
        shutdown_timeout=_SHUTDOWN_SECONDS,
        read_bufsize=max_body_bytes,
    )
    await runner.setup()
    try:
        make_protocol = runner.server
        assert make_protocol is not None
        yield lambda: HttpConnection(connections, make_protocol(), clock)
    finally:
        await runner.cleanup()


async def switch_protocols(
    request: web.Request, response: web.StreamResponse
) -> HttpConnection | None:
    """Sends a 101 response. Returns the connection to upgrade, or None if the client has gone."""
    with suppress(ConnectionError):
        await response.prepare(request)
    connection = _connection_of(request)
    if connection is None:
        return None
    connection.close_if_at_eof()  # A client that has gone must not replace a live socket.
    if connection.transport.is_closing():
        return None
    request.protocol.transport = None
    request.protocol.connection_lost(None)
    return connection


async def drain(request: web.Request) -> None:
    """Waits until the client has read enough for more of the response to be written."""
    if connection := _connection_of(request):
        await connection.drain()


@web.middleware
async def _report_handler(request: web.Request, handler: Handler) -> web.StreamResponse:
    if connection := _connection_of(request):
        connection.start_request(request.content, _body_size(request))
    try:
        return await handler(request)
    finally:
        if connection := _connection_of(request):
            connection.finish_handler()


class _ResponseReporter(AbstractAccessLogger):
    """An access logger that logs nothing. aiohttp calls it once a response has been written."""

    def log(self, request: web.BaseRequest, response: web.StreamResponse, time: float) -> None:
        if connection := _connection_of(request):
            if not connection.is_responding:  # aiohttp refuses a bad `Expect` before middlewares.
                connection.start_request(request.content, _body_size(request))
            connection.finish_response()


async def _close_after_encoded_body(request: web.Request, response: web.StreamResponse) -> None:
    """Closes the connection after a request whose body is chunked or compressed.

    Only aiohttp knows where a chunked body ends. After a corrupt compressed body it closes without
    saying so, and a proxy would lose the next request, which may be someone else's.
    """
    if _is_chunked(request) or "Content-Encoding" in request.headers:
        response.force_close()
        response.headers["Connection"] = "close"


def _connection_of(request: web.BaseRequest) -> HttpConnection | None:
    """Returns the request's connection, unless that is lost or has become a websocket."""
    transport = request.transport
    protocol = transport.get_protocol() if transport else None
    return protocol if isinstance(protocol, HttpConnection) else None


async def dispatch(request: web.Request) -> web.StreamResponse:
    """Routes a cloned request through the middlewares, as if it had just arrived."""
    return await request.app._handle(request)


def _body_size(request: web.BaseRequest) -> int:
    return sys.maxsize if _is_chunked(request) else request.content_length or 0


def _is_chunked(request: web.BaseRequest) -> bool:
    return request.body_exists and request.content_length is None


def _is_server_error(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, _CLIENT_ERRORS)
