"""Serves `/ws/queue/{games}`. A player is in these games' queues while connected to it."""

from aiohttp import web

from samedeal_input import plain_text
from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.features.matchmaking.service import Matchmaker
from samedeal_server.features.races.limits import RACES_PER_ADDRESS, RACES_PER_PLAYER
from samedeal_server.race.bot_accounts import refuse_bot_account
from samedeal_server.race.messages import FromQueue
from samedeal_server.web.endpoints import Routes, rules_named
from samedeal_server.web.ws.caller import SocketCaller
from samedeal_server.web.ws.socket import Socket

routes = Routes("matchmaking")
routes.frames["from-queue"] = "A frame from the quick-match queue", FromQueue


@routes.socket("/ws/queue/{games}")
async def queue_socket(
    request: web.Request, matchmaker: Matchmaker, limits: Limits
) -> web.StreamResponse:
    caller = await SocketCaller.of(request)
    player, address = caller.player, caller.address
    if player is None:
        raise ApiError("unauthorized", "the queue needs a token from POST /api/players")
    refuse_bot_account(player, "the quick-match queue")
    games = _games_named(request.match_info["games"])
    limits.charge((RACES_PER_PLAYER, player.id), (RACES_PER_ADDRESS, address))

    async def serve(socket: Socket) -> None:
        queued = await matchmaker.join(player.id, games, socket)
        try:
            await socket.read()
        finally:
            matchmaker.leave(queued)

    return await caller.accept(serve)


def _games_named(typed: str) -> list[str]:
    names = [name for name in plain_text(typed).split(",") if name.strip()] or [typed]
    return list(dict.fromkeys(rules_named(name).id for name in names))
