"""Listening, and stopping without losing anything."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Final

from aiohttp import web
from aiohttp.http import HttpProcessingError

from samedeal_server.hosting.audience import RECONNECT
from samedeal_server.hosting.site import Site
from samedeal_server.settings import PREFIX, BadSetting
from samedeal_server.web.app import build_app
from samedeal_server.web.metrics import build_metrics_app
from samedeal_server.web.sockets import SOCKETS, Sockets

logger = logging.getLogger(__name__)

_IDLE_SECONDS: Final = 130  # longer than Caddy and nginx keep an idle connection to us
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
    async with AsyncExitStack() as stack:
        if settings.metrics_port is not None:
            metrics = build_metrics_app(site, app[SOCKETS])
            await stack.enter_async_context(
                _bound(metrics, settings.metrics_host, settings.metrics_port, "METRICS_")
            )
            stack.callback(asyncio.create_task(site.metrics.watch_loop()).cancel)
        port = await stack.enter_async_context(
            _bound(app, settings.host, settings.port, shared=settings.workers > 1)
        )
        stack.push_async_callback(_stop_play, site, app[SOCKETS])
        yield port


async def free_port(host: str, port: int) -> int:
    """Refuses one in use. Workers would not: they would share it with another site's workers."""
    async with _bound(web.Application(), host, port) as bound:
        return bound


@asynccontextmanager
async def _bound(
    app: web.Application, host: str, port: int, kind: str = "", *, shared: bool = False
) -> AsyncIterator[int]:
    logger.addFilter(_is_our_fault)
    runner = web.AppRunner(
        app,
        logger=logger,
        access_log=None,
        keepalive_timeout=_IDLE_SECONDS,
        shutdown_timeout=_HANDLERS_SECONDS,
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=4096, reuse_port=shared).start()
        except (OSError, UnicodeError) as error:
            names = f"{PREFIX}{kind}HOST, {PREFIX}{kind}PORT"
            raise BadSetting(f"cannot listen on {host}:{port} ({names}): {error}") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


async def _stop_play(site: Site, sockets: Sockets) -> None:
    await site.stop_play()
    sockets.close_all(RECONNECT)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs malformed HTTP with a traceback, and with the header that it choked on."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, _CLIENTS_FAULTS)
