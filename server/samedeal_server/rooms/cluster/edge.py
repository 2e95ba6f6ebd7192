"""The end of a relay that has the request or the socket, for a race that another node owns."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count

from samedeal_server.common.errors import Problem
from samedeal_server.rooms.audience import RECONNECT, Visitor
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.messages import Answer, Ask, Close, Frame, Join, Leave, Send
from samedeal_server.rooms.commands import Errand, Look, Outcome, Wake
from samedeal_server.rooms.registry import Elsewhere
from samedeal_server.rooms.sessions import Entrance


class Edge:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.visits: dict[int, _RelayedVisit] = {}
        self._asked: dict[int, tuple[str, asyncio.Future[Outcome]]] = {}
        self._numbers = count()

    async def ask(self, owner: str, errand: Errand) -> Outcome:
        peer = self.link.peer_of(owner)
        if peer is None:
            raise Elsewhere(owner)
        number, answer = next(self._numbers), asyncio.get_running_loop().create_future()
        self._asked[number] = peer, answer
        self.link.send(peer, Ask(number, errand))
        try:
            async with asyncio.timeout(10):
                outcome: Outcome = await answer
        except TimeoutError:
            raise Elsewhere(owner) from None
        finally:
            del self._asked[number]
        return outcome

    async def entrance(self, owner: str, look: Look) -> Entrance:
        return partial(self._enter, owner, (await self.ask(owner, look)).race.code)

    def receive(self, letter: Answer | Send | Close) -> None:
        match letter:
            case Send(numbers, frame):
                for number in numbers:
                    if visit := self.visits.get(number):
                        visit.visitor.connection.send(frame)
            case Close(number, code) if number in self.visits:
                self.visits[number].visitor.connection.close(code)
            case Answer(number, outcome) if number in self._asked:
                _settle(
                    self._asked[number][1],
                    outcome if isinstance(outcome, Outcome) else Problem(*outcome),
                )

    def peer_lost(self, peer: str) -> None:
        for visit in self.visits.values():
            if visit.peer == peer:
                visit.visitor.connection.close(RECONNECT)
        for asked, answer in self._asked.values():
            if asked == peer:
                _settle(answer, Elsewhere(peer))

    def _enter(self, owner: str, code: str, visitor: Visitor) -> "_RelayedVisit":
        number, peer = next(self._numbers), self.link.peer_of(owner)
        self.visits[number] = visit = _RelayedVisit(self, number, owner, peer or "", code, visitor)
        if peer is None:
            visitor.connection.close(RECONNECT)
        join = Join(number, code, visitor.player, visitor.address, visitor.watching)
        self.link.send(visit.peer, join)
        return visit


@dataclass(slots=True)
class _RelayedVisit:
    edge: Edge
    number: int
    owner: str
    peer: str
    code: str
    visitor: Visitor

    def deliver(self, text: str | None) -> None:
        self.edge.link.send(self.peer, Frame(self.number, text))

    async def answered(self) -> None:
        with suppress(Problem):  # then the socket is closing
            await self.edge.ask(self.owner, Wake(self.code))

    def leave(self) -> None:
        del self.edge.visits[self.number]
        self.edge.link.send(self.peer, Leave(self.number))


def _settle(answer: asyncio.Future[Outcome], result: Outcome | Problem) -> None:
    if answer.done():
        return
    if isinstance(result, Problem):
        answer.set_exception(result)
    else:
        answer.set_result(result)
