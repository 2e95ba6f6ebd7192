"""Relays this node's requests and sockets to the nodes that own their races.

`owner.py` is the other end. Each request and each session has a number, by which the owner's
replies find it. When a peer is lost, its requests fail and its sockets are told to reconnect.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import assert_never

from samedeal_server.common.errors import ApiError
from samedeal_server.rooms.audience import RECONNECT
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.cluster.link import Link
from samedeal_server.rooms.cluster.messages import Answer, Ask, Close, Frame, Join, Leave, Send
from samedeal_server.rooms.commands import CommandResult, LoadRoom, RoomCommand, ViewRace
from samedeal_server.rooms.registry import OwnedElsewhere
from samedeal_server.rooms.sessions import SessionOpener


class Edge:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.sessions: dict[int, _RelayedSession] = {}
        self._pending: dict[int, tuple[str, asyncio.Future[CommandResult]]] = {}
        self._numbers = count()

    async def ask(self, owner: str, command: RoomCommand) -> CommandResult:
        peer = self.link.peer_of(owner)
        if peer is None:
            raise OwnedElsewhere(owner)
        number, answer = next(self._numbers), asyncio.get_running_loop().create_future()
        self._pending[number] = peer, answer
        self.link.send(peer, Ask(number, command))
        try:
            async with asyncio.timeout(10):
                result: CommandResult = await answer
        except TimeoutError:
            raise OwnedElsewhere(owner) from None
        finally:
            del self._pending[number]
        return result

    async def session_opener(self, owner: str, command: ViewRace) -> SessionOpener:
        return partial(self._open_session, owner, (await self.ask(owner, command)).race.code)

    def receive(self, message: Answer | Send | Close) -> None:
        match message:
            case Send(numbers, frame):
                for number in numbers:
                    if session := self.sessions.get(number):
                        session.client.socket.send(frame)
            case Close(number, code):
                if session := self.sessions.get(number):
                    session.client.socket.close(code)
            case Answer(number, sent):
                if number in self._pending:
                    result = sent if isinstance(sent, CommandResult) else ApiError(*sent)
                    _resolve(self._pending[number][1], result)
            case _:
                assert_never(message)

    def peer_lost(self, peer: str) -> None:
        for session in self.sessions.values():
            if session.peer == peer:
                session.client.socket.close(RECONNECT)
        for asked_peer, answer in self._pending.values():
            if asked_peer == peer:
                _resolve(answer, OwnedElsewhere(peer))

    def _open_session(self, owner: str, code: str, client: Client) -> "_RelayedSession":
        number, peer = next(self._numbers), self.link.peer_of(owner)
        self.sessions[number] = session = _RelayedSession(
            self, number, owner, peer or "", code, client
        )
        if peer is None:
            client.socket.close(RECONNECT)
        join = Join(number, code, client.player, client.address, client.watching, client.passive)
        self.link.send(session.peer, join)
        return session


@dataclass(slots=True)
class _RelayedSession:
    edge: Edge
    number: int
    owner: str
    peer: str
    code: str
    client: Client

    def deliver(self, text: str | None) -> None:
        self.edge.link.send(self.peer, Frame(self.number, text))

    async def answered(self) -> None:
        with suppress(ApiError):  # After an error, the socket is closing anyway.
            await self.edge.ask(self.owner, LoadRoom(self.code))

    def leave(self) -> None:
        del self.edge.sessions[self.number]
        self.edge.link.send(self.peer, Leave(self.number))


def _resolve(answer: asyncio.Future[CommandResult], result: CommandResult | ApiError) -> None:
    if answer.done():
        return
    if isinstance(result, ApiError):
        answer.set_exception(result)
    else:
        answer.set_result(result)
