"""Keeps each open overlay on the race that its key has reached, for as long as the key holds.

An overlay reads its key again whenever its room, its tournament or a notice reports a change. It
also does so every few seconds, since nothing reports the start of a round that it is not showing.
"""

import asyncio
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from typing import Final

import msgspec

from samedeal_server.common.clock import Clock
from samedeal_server.common.decoding import decoded_frame
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.overlays.limits import MAX_SOCKETS_PER_KEY
from samedeal_server.features.overlays.messages import (
    FromOverlay,
    Hello,
    OverlayTournament,
    OverlayTournamentChanged,
    ToOverlay,
    Watch,
)
from samedeal_server.features.overlays.queries import WATCH_KEY, Grant, grant_of
from samedeal_server.features.overlays.relay import Relay
from samedeal_server.features.overlays.rules import BOARDS_HIDDEN, Redactor, featured_race
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.features.tournaments.signals import TOURNAMENT
from samedeal_server.features.tournaments.views import Tournament
from samedeal_server.race.messages import Error, Follow, Ping, Pong, Status
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD, RECONNECT
from samedeal_server.rooms.clients import ClientSocket
from samedeal_server.rooms.inbox import PLAYER
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.topics import Topics

KEY_WITHIN_SECONDS: Final = 10
CHECK_SECONDS: Final = 2
RESULT_SHOWN_SECONDS: Final = 8
_DECODER: Final = msgspec.json.Decoder(ToOverlay)


@dataclass(frozen=True)
class Overlays:
    """Holds what this node's overlays share."""

    clock: Clock
    database: Database
    router: RoomRouter
    topics: Topics
    tournaments: Tournaments
    is_private: bool
    sockets_by_key: Counter[str] = field(default_factory=Counter)


class Overlay:
    """One overlay's connection. Its socket's reader treats it as a `RoomSession`."""

    def __init__(self, shared: Overlays, socket: ClientSocket, address: str) -> None:
        self._shared, self._socket, self._address = shared, socket, address
        self._key: str | None = None
        self._woken = asyncio.Event()
        self._redactor: Redactor
        self._relay: Relay | None = None
        self._has_said_no_race = False
        self._tournament: OverlayTournament | None = None
        self._stay_until = 0.0

    async def run(self) -> None:
        """Serves the overlay until it is cancelled, or until it has closed the socket."""
        self._send(Hello())
        try:
            await self._serve()
        except ApiError as error:
            self._send(Error(error.code, error.message))
            self._socket.close(CLOSED_FOR_GOOD)
        except StorageError:
            self._socket.close(RECONNECT)
        finally:
            self.leave()

    def deliver(self, text: str | None) -> None:
        try:
            message = decoded_frame(text or "", _DECODER)
        except ApiError as error:
            self._send(Error("bad_message", error.message))
            return
        relay = self._relay if self._relay and self._relay.is_open else None
        match message:
            case Watch(key) if self._key is None:
                self._key = key.strip().lower()
                self._woken.set()
            case Watch():
                self._send(Error("bad_message", "this socket already has its key"))
            case Ping() if relay:
                relay.deliver(message)
            case Ping():
                self._send(Pong(0))
            case Follow(aliases) if relay and (ids := self._redactor.ids_of(aliases)) is not None:
                relay.deliver(Follow(ids))
            case Follow(aliases) if aliases:
                self._send(BOARDS_HIDDEN)

    async def answered(self) -> None:
        if self._relay:
            await self._relay.session.answered()

    def leave(self) -> None:
        if relay := self._relay:
            self._relay = None
            relay.leave()

    async def _serve(self) -> None:
        if self._key is None:
            await self._wait(KEY_WITHIN_SECONDS)
        if self._key is None:
            raise ApiError("too_slow", f"the key did not arrive within {KEY_WITHIN_SECONDS} s")
        grant, topics = await self._grant(self._key), self._shared.topics
        self._redactor = Redactor(grant.maker.id)
        with ExitStack() as stack:
            self._count_socket(grant.key_id, stack)
            stack.enter_context(closing(topics.subscribe(self._wake, PLAYER.of(grant.maker.id))))
            signals = topics.subscribe(self._wake, WATCH_KEY.of(grant.key_id))
            stack.enter_context(closing(signals))
            while True:
                self._woken.clear()
                grant = await self._grant(self._key)
                if grant.tournament:
                    signals.add(TOURNAMENT.of(grant.tournament))
                # A race's node may be failing over. The next check tries again.
                with suppress(ApiError):
                    await self._catch_up(grant)
                await self._wait(CHECK_SECONDS)

    def _count_socket(self, key_id: str, stack: ExitStack) -> None:
        counts, one = self._shared.sockets_by_key, Counter([key_id])
        if counts[key_id] >= MAX_SOCKETS_PER_KEY:
            message = f"this overlay is already open {MAX_SOCKETS_PER_KEY} times"
            raise ApiError("limit_reached", message)
        counts += one
        stack.callback(counts.__isub__, one)

    async def _grant(self, key: str) -> Grant:
        grant = await self._shared.database.read(grant_of, key, self._shared.is_private)
        if grant is None:
            raise ApiError("unauthorized", "this overlay has been revoked, or its address is wrong")
        return grant

    async def _catch_up(self, grant: Grant) -> None:
        view, relay = await self._visible_tournament(grant), self._relay
        tournament = self._redactor.tournament(view) if view else None
        if tournament != self._tournament:
            self._tournament = tournament
            self._send(OverlayTournamentChanged(tournament))
        code = featured_race(view, relay.code if relay else None) if view else grant.race
        is_too_soon = self._shared.clock.monotonic() < self._stay_until
        if not (relay and relay.is_open and (relay.code == code or is_too_soon)):
            await self._show(code, grant)

    async def _visible_tournament(self, grant: Grant) -> Tournament | None:
        try:
            if grant.tournament:
                return await self._shared.tournaments.view(grant.tournament, grant.maker.id)
        except ApiError as error:
            if error.code != "not_found":
                raise
        return None

    async def _show(self, code: str | None, grant: Grant) -> None:
        try:
            enter = await self._shared.router.session_opener(code, grant.maker) if code else None
        except ApiError as error:
            if error.code != "not_found":
                raise
            enter = None
        self.leave()
        if code and enter:
            relay = Relay(code, self._redactor, self._send, self._on_race_change)
            relay.join(enter, grant.maker, self._address)
            self._relay = relay
        elif not self._has_said_no_race:
            self._send(self._redactor.no_race())
        self._has_said_no_race = enter is None

    def _on_race_change(self, before: Status | None, after: Status | None) -> None:
        if (before, after) == ("running", "finished"):
            self._stay_until = self._shared.clock.monotonic() + RESULT_SHOWN_SECONDS
        if before:
            self._woken.set()

    def _wake(self, _message: object) -> None:
        self._woken.set()

    async def _wait(self, seconds: float) -> None:
        timer = self._shared.clock.call_later(seconds, self._woken.set)
        try:
            await self._woken.wait()
        finally:
            timer.cancel()

    def _send(self, message: FromOverlay) -> None:
        self._socket.send(msgspec.json.encode(message))
