"""`/ws/{code}`: reads a visitor's frames into a room, no faster than they may be acted on.

A frame that has to wait stays unread, so TCP holds the sender back and no queue grows here.
"""

import asyncio
from typing import Final

import msgspec
from aiohttp import WSMessage, WSMsgType, web

from samedeal_server.hosting.audience import Visitor
from samedeal_server.hosting.limits import FRAMES_PER_PLAYER
from samedeal_server.hosting.room import Room
from samedeal_server.hosting.site import Site
from samedeal_server.race.messages import Error, FromClient
from samedeal_server.race.problems import Problem
from samedeal_server.web.endpoints import CALLERS, SITE
from samedeal_server.web.errors import decoded
from samedeal_server.web.sockets import SOCKETS, Socket, Sockets

_DECODER: Final = msgspec.json.Decoder(FromClient)
_MOST_UNANSWERED: Final = 128


async def race_socket(request: web.Request) -> web.WebSocketResponse:
    site, callers, sockets = request.app[SITE], request.app[CALLERS], request.app[SOCKETS]
    player, address = await callers.player(request), callers.address(request)
    room = await site.rooms.get(request.match_info["code"])
    watching = request.query.get("watch", "").lower() not in ("", "0", "false")
    async with sockets.accept(request, address) as socket:
        visitor = Visitor(socket, player, address, watching)
        room.join(visitor)
        try:
            await _read(site, sockets, socket, room, visitor)
        finally:
            room.leave(visitor)
    return socket.frames


async def _read(site: Site, sockets: Sockets, socket: Socket, room: Room, visitor: Visitor) -> None:
    journal, limits = site.journal, site.limits
    sender = visitor.player.id if visitor.player else id(visitor)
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
            await journal.stored()
        while journal.stalled and socket.is_open:
            await asyncio.sleep(0.1)
        if not sockets.stopping and not journal.stalled:
            _deliver(room, visitor, frame)


def _deliver(room: Room, visitor: Visitor, frame: WSMessage) -> None:
    try:
        if frame.type is not WSMsgType.TEXT:
            raise Problem("bad_message", "send JSON in text frames, not binary ones")
        message = decoded(frame.data, _DECODER)
    except Problem as problem:
        room.audience.refuse(visitor, Error("bad_message", problem.message))
    else:
        room.receive(visitor, message)
