"""`/ws/{code}`: reads a visitor's frames into a room, no faster than they may be acted on.

A frame that has to wait stays unread, so TCP holds the sender back and no queue grows here.
"""

import asyncio
from typing import Final

from aiohttp import WSMsgType, web

from samedeal_server.hosting.audience import Visitor
from samedeal_server.hosting.limits import FRAMES_PER_PLAYER
from samedeal_server.hosting.site import Site
from samedeal_server.hosting.visits import Visit
from samedeal_server.web.endpoints import CALLERS, SITE
from samedeal_server.web.sockets import SOCKETS, Socket

_MOST_UNANSWERED: Final = 128


async def race_socket(request: web.Request) -> web.WebSocketResponse:
    site, callers = request.app[SITE], request.app[CALLERS]
    player, address = await callers.player(request), callers.address(request)
    enter = await site.desk.entrance(request.match_info["code"])
    watching = request.query.get("watch", "").lower() not in ("", "0", "false")
    async with request.app[SOCKETS].accept(request, address) as socket:
        visit = enter(Visitor(socket, player, address, watching))
        try:
            await _read(site, socket, visit, player.id if player else f"socket {id(socket)}")
        finally:
            visit.leave()
            if player:
                site.limits.share_debt(FRAMES_PER_PLAYER, player.id)
    return socket.frames


async def _read(site: Site, socket: Socket, visit: Visit, sender: str) -> None:
    journal, limits = site.journal, site.limits
    count = 0
    async for frame in socket.frames:
        if frame.type is WSMsgType.ERROR:
            return
        if limits.enabled:
            while wait := limits.wait(FRAMES_PER_PLAYER, sender):
                await site.clock.sleep(wait)
            limits.spend(FRAMES_PER_PLAYER, sender)
        count += 1
        if count % _MOST_UNANSWERED == 0:
            await asyncio.sleep(0)  # reading buffered frames never gives others a turn by itself
            await visit.answered()
        while journal.is_paused:
            if not socket.is_open:
                return
            await asyncio.sleep(0.1)
        visit.deliver(frame.data if frame.type is WSMsgType.TEXT else None)
