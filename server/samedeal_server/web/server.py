"""Listening, and stopping without losing anything."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from ipaddress import IPv6Address
from typing import Final

from aiohttp import web
from aiohttp.http import HttpProcessingError

from samedeal_server.app import Site
from samedeal_server.common.clock import Clock
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.settings import PREFIX, BadSetting
from samedeal_server.web.addresses import parse_address
from samedeal_server.web.app import build_app
from samedeal_server.web.endpoints import MAX_BODY_BYTES
from samedeal_server.web.http.connection import (
    HttpConnection,
    close_after_encoded_body,
    handle_in_turn,
)
from samedeal_server.web.http.connections import Connections
from samedeal_server.web.http.file_limit import MAX_METRICS_CONNECTIONS, max_connections
from samedeal_server.web.metrics import build_metrics_app
from samedeal_server.web.ws.sockets import SOCKETS, Sockets

logger = logging.getLogger(__name__)

_Accept = Callable[[], asyncio.Protocol]

_BACKLOG: Final = 4096
_MAX_UNSENT: Final = 32 * 1024
# Windows lacks the option. Some builds of Python for Linux, such as conda-forge's, lack its name.
_NOTSENT_LOWAT: Final = (
    25 if sys.platform == "linux" else getattr(socket, "TCP_NOTSENT_LOWAT", None)
)
_HANDLERS_SECONDS: Final = 0.6
# The last is from an `Expect` header that aiohttp cannot quote in its refusal.
_CLIENTS_FAULTS: Final = (
    HttpProcessingError,
    web.RequestPayloadError,
    ConnectionError,
    UnicodeEncodeError,
)


@asynccontextmanager
async def listening(site: Site) -> AsyncIterator[int]:
    """Yields the port."""
    settings, app = site.settings, build_app(site)
    connections = Connections(max_connections(settings), site.limits, settings.proxy_networks())
    async with AsyncExitStack() as stack:
        if settings.metrics_port is not None:
            metrics = build_metrics_app(site, app[SOCKETS], connections)
            scrapers = Connections(MAX_METRICS_CONNECTIONS, site.limits, [])
            accept = await stack.enter_async_context(_serving(metrics, scrapers))
            await stack.enter_async_context(
                _bound(accept, settings.metrics_host, settings.metrics_port, "METRICS_")
            )
            stack.callback(asyncio.create_task(site.metrics.watch_loop()).cancel)
        accept = await stack.enter_async_context(_serving(app, connections))
        port = await stack.enter_async_context(
            _bound(accept, settings.host, settings.port, shared=settings.workers > 1)
        )
        stack.push_async_callback(_stop_play, site, app[SOCKETS])
        yield port


async def free_port(host: str, port: int) -> int:
    """Refuses one in use. Workers would not: they would share it with another site's workers."""
    async with _bound(asyncio.Protocol, host, port) as bound:
        return bound


@asynccontextmanager
async def _serving(app: web.Application, connections: Connections) -> AsyncIterator[_Accept]:
    logger.addFilter(_is_our_fault)
    app.on_response_prepare.append(close_after_encoded_body)
    runner = web.AppRunner(
        app,
        logger=logger,
        access_log=None,
        shutdown_timeout=_HANDLERS_SECONDS,
        read_bufsize=MAX_BODY_BYTES,
    )
    await runner.setup()
    try:
        http = runner.server
        assert http is not None
        http.request_handler = partial(handle_in_turn, http.request_handler)
        clock = Clock()  # not the site's, since how long a client takes is no part of play
        yield lambda: HttpConnection(connections, http(), clock)
    finally:
        await runner.cleanup()


@asynccontextmanager
async def _bound(
    accept: _Accept, host: str, port: int, kind: str = "", *, shared: bool = False
) -> AsyncIterator[int]:
    try:
        server = await _listen(accept, host, port, shared)
    except (OSError, ValueError) as error:
        names = f"{PREFIX}{kind}HOST, {PREFIX}{kind}PORT"
        raise BadSetting(f"cannot listen on {host}:{port} ({names}): {error}") from None
    with closing(server):
        if _NOTSENT_LOWAT is not None:
            # By itself the kernel takes megabytes for each client that does not read.
            for listener in server.sockets:
                listener.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, _MAX_UNSENT)
        yield server.sockets[0].getsockname()[1]


async def _listen(accept: _Accept, host: str, port: int, shared: bool) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    if parse_address(host) == IPv6Address("::"):  # which asyncio would close to IPv4
        both = socket.create_server(
            (host, port), family=socket.AF_INET6, reuse_port=shared, dualstack_ipv6=True
        )
        return await loop.create_server(accept, sock=both, backlog=_BACKLOG)
    return await loop.create_server(accept, host, port, backlog=_BACKLOG, reuse_port=shared)


async def _stop_play(site: Site, sockets: Sockets) -> None:
    await site.stop_play()
    sockets.close_all(RECONNECT)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs malformed HTTP with a traceback, and with the header that it choked on."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, _CLIENTS_FAULTS)
