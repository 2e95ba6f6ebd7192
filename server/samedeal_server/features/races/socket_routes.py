"""Serves `/ws/{code}`, and passes a client's messages to its room no faster than limits allow."""

import asyncio
from dataclasses import dataclass
from typing import Final

from aiohttp import web

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import FRAMES_PER_PLAYER, Limits
from samedeal_server.race.bot_accounts import no_seat_for_bots
from samedeal_server.race.messages import FromClient, FromServer
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.sessions import RoomSession
from samedeal_server.web.endpoints import Routes
from samedeal_server.web.ws.caller import SocketCaller
from samedeal_server.web.ws.socket import Socket

routes = Routes("races")
routes.frames["from-client"] = "A frame from a client", FromClient
routes.frames["from-server"] = "A frame from the server", FromServer

_MAX_UNANSWERED: Final = 128


@routes.socket("/ws/{code}")
async def race_socket(
    request: web.Request, router: RoomRouter, journal: Journal, limits: Limits, clock: Clock
) -> web.StreamResponse:
    caller = await SocketCaller.of(request)
    player, code = caller.player, request.match_info["code"]
    watching = request.query.get("watch", "").lower() not in ("", "0", "false")
    if (
        player
        and player.bot_account
        and not watching
        and not (await router.view(code, player)).bots
    ):
        raise no_seat_for_bots()
    enter = await router.session_opener(code, player)
    address = caller.address

    async def serve(socket: Socket) -> None:
        session = enter(Client(socket, player, address, watching))
        try:
            sender = player.id if player else f"socket {id(socket)}"
            await socket.read(Throttle(journal, limits, clock, session, sender))
        finally:
            session.leave()
            if player:
                limits.share_usage(FRAMES_PER_PLAYER, player.id)

    return await caller.accept(serve)


@dataclass(slots=True)
class Throttle:
    """Passes a socket's messages to its session, no faster than the limits allow."""

    journal: Journal
    limits: Limits
    clock: Clock
    session: RoomSession
    sender: str
    unanswered: int = 0
    """Is an upper bound on the unanswered messages, as it is reset only on reaching the limit."""

    def take(self, text: str | None) -> bool:
        limits = self.limits
        if self.journal.is_paused or self.unanswered == _MAX_UNANSWERED:
            return False
        if limits.enabled:
            if limits.wait(FRAMES_PER_PLAYER, self.sender):
                return False
            limits.spend(FRAMES_PER_PLAYER, self.sender)
        self.unanswered += 1
        self.session.deliver(text)
        return True

    async def wait(self) -> None:
        if self.journal.is_paused:
            await asyncio.sleep(0.1)
        elif self.unanswered == _MAX_UNANSWERED:
            await asyncio.sleep(0)  # Messages that store nothing are answered at once.
            await self.session.answered()
            self.unanswered = 0
        elif seconds := self.limits.wait(FRAMES_PER_PLAYER, self.sender):
            await self.clock.sleep(seconds)
