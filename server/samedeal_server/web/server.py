"""Listens on the public port, and on the port for metrics."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from ipaddress import IPv6Address
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.common.metrics import Metrics
from samedeal_server.common.services import Services
from samedeal_server.rooms.audience import CLOSE_SOCKETS, RECONNECT
from samedeal_server.rooms.topics import Topics
from samedeal_server.settings import PREFIX, BadSetting, Settings
from samedeal_server.web.addresses import parse_address
from samedeal_server.web.app import build_app
from samedeal_server.web.endpoints import MAX_BODY_BYTES, Routes
from samedeal_server.web.http.adapter import ProtocolFactory, serving
from samedeal_server.web.http.connections import Connections
from samedeal_server.web.http.file_limit import MAX_METRICS_CONNECTIONS, max_connections
from samedeal_server.web.metrics import build_metrics_app
from samedeal_server.web.ws.sockets import SOCKETS

_BACKLOG: Final = 4096
_MAX_UNSENT: Final = 32 * 1024
# Windows lacks the option. Some builds of Python for Linux, such as conda-forge's, lack its name.
_NOTSENT_LOWAT: Final = (
    25 if sys.platform == "linux" else getattr(socket, "TCP_NOTSENT_LOWAT", None)
)


@asynccontextmanager
async def listening(services: Services, mounted: Sequence[Routes]) -> AsyncIterator[int]:
    """Serves the application while the body runs, and yields the public port."""
    clock = Clock()  # Network deadlines have their own clock, since they are no part of play.
    settings, app = services[Settings], build_app(services, mounted, clock)
    connections = Connections(
        max_connections(settings), services[Limits], settings.proxy_networks()
    )
    async with AsyncExitStack() as stack:
        if settings.metrics_port is not None:
            metrics = build_metrics_app(services, app[SOCKETS], connections)
            scrapers = Connections(MAX_METRICS_CONNECTIONS, services[Limits], [])
            accept = await stack.enter_async_context(
                serving(metrics, scrapers, clock, MAX_BODY_BYTES)
            )
            await stack.enter_async_context(
                _bound(accept, settings.metrics_host, settings.metrics_port, "METRICS_")
            )
            stack.callback(asyncio.create_task(services[Metrics].watch_loop()).cancel)
        # This runs last, so that a client who reconnects at once finds the port closed.
        stack.push_async_callback(app[SOCKETS].wait_closed)
        accept = await stack.enter_async_context(serving(app, connections, clock, MAX_BODY_BYTES))
        port = await stack.enter_async_context(
            _bound(accept, settings.host, settings.port, shared=settings.workers > 1)
        )
        stack.callback(services[Topics].subscribe(app[SOCKETS].close_all, CLOSE_SOCKETS).close)
        stack.callback(app[SOCKETS].close_all, RECONNECT)
        yield port


async def free_port(host: str, port: int) -> int:
    """Returns the port to use, or refuses a busy one, which workers would silently share."""
    async with _bound(asyncio.Protocol, host, port) as bound:
        return bound


@asynccontextmanager
async def _bound(
    accept: ProtocolFactory, host: str, port: int, infix: str = "", *, shared: bool = False
) -> AsyncIterator[int]:
    try:
        server = await _listen(accept, host, port, shared)
    except (OSError, ValueError) as error:
        names = f"{PREFIX}{infix}HOST, {PREFIX}{infix}PORT"
        raise BadSetting(f"cannot listen on {host}:{port} ({names}): {error}") from None
    with closing(server):
        if _NOTSENT_LOWAT is not None:
            # By itself the kernel takes megabytes for each client that does not read.
            for listener in server.sockets:
                listener.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, _MAX_UNSENT)
        yield server.sockets[0].getsockname()[1]


async def _listen(accept: ProtocolFactory, host: str, port: int, shared: bool) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    if parse_address(host) == IPv6Address("::"):  # asyncio would make this socket IPv6 only.
        both = socket.create_server(
            (host, port), family=socket.AF_INET6, reuse_port=shared, dualstack_ipv6=True
        )
        return await loop.create_server(accept, sock=both, backlog=_BACKLOG)
    return await loop.create_server(accept, host, port, backlog=_BACKLOG, reuse_port=shared)
