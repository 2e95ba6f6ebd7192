"""Serves `/ws/overlay`, which looks at no cookie or token. Its first message holds the key."""

import asyncio

from aiohttp import web

from samedeal_server.common.limits import Limits
from samedeal_server.features.overlays.messages import FromOverlay
from samedeal_server.features.overlays.service import Overlay, Overlays
from samedeal_server.features.races.socket_routes import Throttle
from samedeal_server.rooms.journal import Journal
from samedeal_server.web.endpoints import CALLERS, Routes
from samedeal_server.web.ws.socket import Socket
from samedeal_server.web.ws.sockets import SOCKETS

routes = Routes("overlays")
routes.frames["from-overlay"] = ("A frame from an overlay's socket", FromOverlay)


@routes.socket("/ws/overlay")
async def overlay_socket(
    request: web.Request, overlays: Overlays, journal: Journal, limits: Limits
) -> web.StreamResponse:
    address = request.app[CALLERS].address(request)

    async def serve(socket: Socket) -> None:
        overlay = Overlay(overlays, socket, address)
        async with asyncio.TaskGroup() as group:
            serving = group.create_task(overlay.run())
            sender = f"socket {id(socket)}"
            await socket.read(Throttle(journal, limits, overlays.clock, overlay, sender))
            serving.cancel()

    return await request.app[SOCKETS].accept(request, address, serve)
