"""Serves the public lobby, once or live. Neither needs a token."""

from aiohttp import web
from msgspec import Struct

from samedeal_server.features.lobby.rules import LobbyChanged, LobbyView
from samedeal_server.features.lobby.service import PublicLobby
from samedeal_server.web.endpoints import Routes
from samedeal_server.web.ws.caller import SocketCaller
from samedeal_server.web.ws.socket import Socket

routes = Routes("lobby")
routes.frames["from-lobby"] = "A frame from the public lobby", LobbyChanged


class LobbyQuery(Struct):
    recent: bool = False
    """Takes a lobby of up to a second ago, and so does not wait for the next to be built."""


@routes.get("/api/lobby")
async def show_lobby(lobby: PublicLobby, query: LobbyQuery) -> LobbyView:
    """Returns how many are online, who waits, the listed races and the latest finishes."""
    return (query.recent and lobby.recent_view()) or await lobby.view()


@routes.socket("/ws/lobby")
async def lobby_socket(request: web.Request, lobby: PublicLobby) -> web.StreamResponse:
    async def serve(socket: Socket) -> None:
        with lobby.sending_to(socket):
            await socket.read()

    return await (await SocketCaller.of(request)).accept(serve)
