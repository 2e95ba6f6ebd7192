"""The end of a relay that has the room, for sockets and requests that came to another node."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from samedeal_server.common.errors import Problem, play_is_paused
from samedeal_server.db.database import StorageError
from samedeal_server.rooms.audience import RECONNECT, Visitor
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.messages import Answer, Ask, Close, Frame, Join, Leave
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import Desk
from samedeal_server.rooms.sessions import LocalVisit


@dataclass(slots=True)
class _RemoteSocket:
    link: Link
    peer: str
    visit: int

    def send(self, frame: bytes) -> None:
        self.link.send_frame(self.peer, self.visit, frame)

    def close(self, code: int) -> None:
        self.link.send(self.peer, Close(self.visit, code))


class Owner:
    def __init__(self, link: Link, journal: Journal, rooms: Rooms, desk: Desk) -> None:
        self._link, self._journal, self._rooms, self._desk = link, journal, rooms, desk
        self._visits: defaultdict[str, dict[int, LocalVisit]] = defaultdict(dict)
        self._errands: set[asyncio.Task[None]] = set()

    def receive(self, peer: str, letter: Ask | Join | Frame | Leave) -> None:
        visits = self._visits[peer]
        match letter:
            case Frame(number, text) if number in visits and not self._journal.is_paused:
                visits[number].deliver(text)
            case Join(number, code, player, address, watching) if room := self._rooms.in_memory(
                code
            ):
                visitor = Visitor(
                    _RemoteSocket(self._link, peer, number), player, address, watching
                )
                visits[number] = LocalVisit(room, self._journal, visitor)
            case Ask():
                task = asyncio.create_task(self._answer(peer, letter))
                self._errands.add(task)
                task.add_done_callback(self._errands.discard)
            case Frame(number) | Join(number) | Leave(number):
                # A frame cannot be left unread here, as on a socket. The client will send it again.
                if visit := visits.pop(number, None):
                    visit.leave()
                self._link.send(peer, Close(number, RECONNECT))

    def peer_lost(self, peer: str) -> None:
        for visit in self._visits.pop(peer, {}).values():
            visit.leave()

    def close(self) -> None:
        for task in self._errands:
            task.cancel()

    async def _answer(self, peer: str, ask: Ask) -> None:
        try:
            if self._journal.is_paused:
                raise play_is_paused()
            answer = Answer(ask.number, await self._desk.run_here(ask.errand))
        except (Problem, StorageError) as error:
            problem = error if isinstance(error, Problem) else play_is_paused()
            answer = Answer(ask.number, (problem.code, problem.message, problem.retry_after))
        self._link.send(peer, answer)
