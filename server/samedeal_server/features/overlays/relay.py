"""Joins a room as a passive spectator, and passes on what an overlay may know of its messages."""

from collections.abc import Callable
from typing import Final

import msgspec

from samedeal_server.features.overlays.messages import FromOverlay
from samedeal_server.features.overlays.rules import Redactor
from samedeal_server.race.messages import (
    Follow,
    FromServer,
    Ping,
    Pong,
    RaceChanged,
    Snapshot,
    Status,
)
from samedeal_server.race.seat import Player
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.sessions import SessionOpener

_DECODER: Final = msgspec.json.Decoder(FromServer)


class Relay:
    """To the room this is a client's socket. When the room closes it, the overlay's stays open."""

    def __init__(
        self,
        code: str,
        redactor: Redactor,
        send: Callable[[FromOverlay], None],
        on_change: Callable[[Status | None, Status | None], None],
    ) -> None:
        """`on_change` is given the race's old and new status. Outside the room that is None."""
        self.code, self.is_open = code, True
        self._redactor, self._send, self._on_change = redactor, send, on_change
        self._status: Status | None = None
        self._rematch: str | None = None
        self._unanswered_pings = 0

    def join(self, enter: SessionOpener, maker: Player, address: str) -> None:
        self.session = enter(Client(self, maker, address, watching=True, passive=True))

    def deliver(self, message: Follow | Ping) -> None:
        self._unanswered_pings += isinstance(message, Ping)
        self.session.deliver(msgspec.json.encode(message).decode())

    def leave(self) -> None:
        """Leaves the room, and answers the pings whose pongs would be lost with it."""
        self.is_open = False
        self.session.leave()
        for _ in range(self._unanswered_pings):
            self._send(Pong(0))

    def send(self, frame: bytes) -> None:
        if not self.is_open:
            return
        original = _DECODER.decode(frame)
        self._unanswered_pings -= isinstance(original, Pong)
        if message := self._redactor.message(original):
            self._send(message)
        if isinstance(original, Snapshot | RaceChanged):
            self._note(original.race.status, original.race.rematch)

    def close(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            self._note(None, None)

    def _note(self, status: Status | None, rematch: str | None) -> None:
        before, is_news = self._status, (status, rematch) != (self._status, self._rematch)
        self._status, self._rematch = status, rematch
        if is_news:
            self._on_change(before, status)
