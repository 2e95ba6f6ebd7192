"""Listening, and stopping without losing anything."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final

from aiohttp import WSCloseCode, web

from samedeal_server.hosting.site import Site
from samedeal_server.web.app import build_app
from samedeal_server.web.sockets import SOCKETS

_IDLE_SECONDS: Final = 130  # longer than Caddy and nginx keep an idle connection to us
_LAST_COMMIT_SECONDS: Final = 1.5
_HANDLERS_SECONDS: Final = 1.2


@asynccontextmanager
async def listening(site: Site) -> AsyncIterator[int]:
    """Yields the port."""
    app = build_app(site)
    runner = web.AppRunner(
        app, access_log=None, keepalive_timeout=_IDLE_SECONDS, shutdown_timeout=_HANDLERS_SECONDS
    )
    await runner.setup()
    try:
        listener = web.TCPSite(runner, site.settings.host, site.settings.port, backlog=4096)
        await listener.start()
        yield runner.addresses[0][1]
    finally:
        app[SOCKETS].stopping = True
        site.journal.play_clock.pause()
        site.journal.tick()
        with suppress(TimeoutError):
            await asyncio.wait_for(site.journal.stored(), _LAST_COMMIT_SECONDS)
        app[SOCKETS].close_all(WSCloseCode.SERVICE_RESTART)
        await runner.cleanup()
