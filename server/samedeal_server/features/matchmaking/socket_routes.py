"""`/ws/queue/{game}`: being connected is being in the quick-match queue."""

from aiohttp import web

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.races.limits import RACES_PER_ADDRESS, RACES_PER_PLAYER
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.rooms.store.lease import Fenced
from samedeal_server.web.endpoints import SITE, rules_named
from samedeal_server.web.ws.caller import SocketCaller


async def queue_socket(request: web.Request) -> web.StreamResponse:
    site, caller = request.app[SITE], await SocketCaller.of(request)
    player, address = caller.player, caller.address
    if player is None:
        raise ApiError("unauthorized", "the queue needs a token from POST /api/players")
    rules = rules_named(request.match_info["game"])
    site.limits.charge((RACES_PER_PLAYER, player.id), (RACES_PER_ADDRESS, address))
    async with caller.accept() as (response, socket):
        if socket is None:
            return response
        try:
            waiter = await site.matchmaker.join(player.id, rules.id, socket)
        except (DatabaseUnavailable, Fenced):
            socket.close(RECONNECT)
            return response
        try:
            await socket.read()
        finally:
            site.matchmaker.leave(waiter)
    return response
