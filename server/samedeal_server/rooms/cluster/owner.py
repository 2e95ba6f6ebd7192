"""Serves this node's rooms to the sockets and requests that other nodes relay: see `edge.py`."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import dataclass
from typing import assert_never

from samedeal_server.common.errors import ApiError, play_is_paused
from samedeal_server.db.database import StorageError
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.messages import Answer, Ask, Close, Frame, Join, Leave
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.sessions import LocalSession

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _RemoteSocket:
    link: Link
    peer: str
    session: int

    def send(self, frame: bytes) -> None:
        self.link.send_frame(self.peer, self.session, frame)

    def close(self, code: int) -> None:
        self.link.send(self.peer, Close(self.session, code))


class Owner:
    def __init__(self, link: Link, journal: Journal, rooms: Rooms, router: RoomRouter) -> None:
        self._link, self._journal, self._rooms, self._router = link, journal, rooms, router
        self._sessions: defaultdict[str, dict[int, LocalSession]] = defaultdict(dict)
        self._commands: set[asyncio.Task[None]] = set()

    def receive(self, peer: str, message: Ask | Join | Frame | Leave) -> None:
        sessions = self._sessions[peer]
        match message:
            case Frame(number, text) if number in sessions and not self._journal.is_paused:
                sessions[number].deliver(text)
            case Join(number, code, player, address) if room := self._rooms.in_memory(code):
                socket = _RemoteSocket(self._link, peer, number)
                client = Client(socket, player, address, message.watching, message.passive)
                sessions[number] = LocalSession(room, self._journal, client)
            case Ask():
                task = asyncio.create_task(self._answer(peer, message))
                self._commands.add(task)
                task.add_done_callback(self._commands.discard)
            case Frame(number) | Join(number) | Leave(number):
                # A relayed frame cannot be left unread, as one on a socket can. So the session is
                # closed, and the client will send the frame again.
                if session := sessions.pop(number, None):
                    session.leave()
                self._link.send(peer, Close(number, RECONNECT))
            case _:
                assert_never(message)

    def peer_lost(self, peer: str) -> None:
        for session in self._sessions.pop(peer, {}).values():
            session.leave()

    def close(self) -> None:
        for task in self._commands:
            task.cancel()

    async def _answer(self, peer: str, ask: Ask) -> None:
        try:
            if self._journal.is_paused:
                raise play_is_paused()
            answer = Answer(ask.number, await self._router.run_here(ask.command))
        except (ApiError, StorageError) as error:
            error = error if isinstance(error, ApiError) else play_is_paused()
            answer = Answer(ask.number, (error.code, error.message, error.retry_after))
        except Exception:
            logger.exception("a command from another node failed")
            self._journal.metrics.note_failure("room")
            answer = Answer(
                ask.number, ("internal_error", "the server failed; its log says why", None)
            )
        self._link.send(peer, answer)
