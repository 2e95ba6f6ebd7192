"""`/ws/queue/{game}`: being connected is being in the quick-match queue."""

from aiohttp import web

from samedeal_server.hosting.audience import RECONNECT
from samedeal_server.hosting.limits import RACES_PER_ADDRESS, RACES_PER_PLAYER
from samedeal_server.race.problems import Problem
from samedeal_server.storage.database import DatabaseUnavailable
from samedeal_server.storage.lease import Fenced
from samedeal_server.web.endpoints import CALLERS, SITE, rules_named
from samedeal_server.web.sockets import SOCKETS


async def queue_socket(request: web.Request) -> web.StreamResponse:
    site, callers = request.app[SITE], request.app[CALLERS]
    player, address = await callers.player(request), callers.address(request)
    if player is None:
        raise Problem("unauthorized", "the queue needs a token from POST /api/players")
    rules = rules_named(request.match_info["game"])
    site.limits.charge((RACES_PER_PLAYER, player.id), (RACES_PER_ADDRESS, address))
    async with request.app[SOCKETS].accept(request, address) as (response, socket):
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
