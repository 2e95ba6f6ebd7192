"""Serves `/ws/me`, and the choice to hide that one is online."""

from contextlib import closing
from typing import Final, get_args

import msgspec
from aiohttp import web
from msgspec import Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hooks
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER
from samedeal_server.features.presence import queries
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.topics import Topics
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.ws.caller import SocketCaller
from samedeal_server.web.ws.socket import Socket


class Changed(Struct, tag="changed"):
    """Something of the player's has changed, so a client that shows it should ask again."""

    subject: queries.Subject


class NewPresence(Struct):
    hidden: bool


class PresenceChoice(Struct):
    hidden: bool


routes = Routes("people")
routes.frames["from-me"] = "A frame from a player's own socket", Changed

_FRAMES: Final = {each: msgspec.json.encode(Changed(each)) for each in get_args(queries.Subject)}


@routes.socket("/ws/me")
async def own_socket(
    request: web.Request, topics: Topics, database: Database
) -> web.StreamResponse:
    caller = await SocketCaller.of(request)
    if caller.player is None:
        raise ApiError("unauthorized", "this socket needs a token from POST /api/players")
    own = queries.CHANGES.of(caller.player.id)
    has_messages = await database.quick_read(queries.has_messages, caller.player.id)

    async def serve(socket: Socket) -> None:
        if has_messages:  # This spares every other page a request for them.
            socket.send(_FRAMES["messages"])
        with closing(topics.subscribe(lambda subject: socket.send(_FRAMES[subject]), own)):
            await socket.read()

    return await caller.accept(serve)


@routes.get("/api/me/presence")
async def show_presence(call: Call, player: Player) -> PresenceChoice:
    """Says whether the caller hides that they are online."""
    return PresenceChoice(await call.database.read(queries.is_hidden, player.id))


@routes.add("PUT", "/api/me/presence")
async def choose_presence(
    call: Call, player: Player, body: NewPresence, hooks: Hooks, inbox: Inbox
) -> PresenceChoice:
    """Hides that the caller is online, or shows it again."""
    call.limits.charge((CHANGES_PER_PLAYER, player.id))
    await call.database.write(queries.set_hidden, player.id, body.hidden, hooks)
    await inbox.deliver()
    return PresenceChoice(body.hidden)
