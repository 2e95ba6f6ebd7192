"""Serves `/ws/tournaments/{id}`, which tells a page when to ask for its tournament again."""

from contextlib import closing
from typing import Final

import msgspec
from aiohttp import web

from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.tournaments.signals import TOURNAMENT
from samedeal_server.features.tournaments.store.lists import summary_of
from samedeal_server.features.tournaments.views import TournamentChanged
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD
from samedeal_server.rooms.inbox import PLAYER
from samedeal_server.rooms.store.notices import AccessChanged, Notice
from samedeal_server.rooms.topics import Topics
from samedeal_server.web.endpoints import Routes
from samedeal_server.web.ws.caller import SocketCaller
from samedeal_server.web.ws.socket import Socket

routes = Routes("tournaments")
routes.frames["from-tournament"] = "A frame from a tournament's socket", TournamentChanged

_CHANGED: Final = msgspec.json.encode(TournamentChanged())


@routes.socket("/ws/tournaments/{id}")
async def tournament_socket(
    request: web.Request, database: Database, topics: Topics
) -> web.StreamResponse:
    caller = await SocketCaller.of(request)
    tournament_id = clean_id(request.match_info["id"])
    viewer_id = caller.player.id if caller.player else None
    summary, _ = await database.quick_read(summary_of, tournament_id, viewer_id)

    async def serve(socket: Socket) -> None:
        async def close_if_shut_out(notice: Notice) -> None:
            if isinstance(notice, AccessChanged):
                try:
                    await database.quick_read(summary_of, tournament_id, viewer_id)
                except ApiError:
                    socket.send(_CHANGED)
                    socket.close(CLOSED_FOR_GOOD)

        own_topics = [PLAYER.of(viewer_id)] if summary.club else []
        with (
            closing(topics.subscribe(lambda _: socket.send(_CHANGED), TOURNAMENT.of(summary.id))),
            closing(topics.subscribe(close_if_shut_out, *own_topics)),
        ):
            socket.send(_CHANGED)
            await socket.read()

    return await caller.accept(serve)
