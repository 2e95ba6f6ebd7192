"""Advances the tournaments that are due, has their deals proved ahead, and caches their tables."""

import asyncio
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Final, NamedTuple

from msgspec.structs import asdict, replace

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.deals.reserve import DealReserve
from samedeal_server.features.tournaments.store import due
from samedeal_server.features.tournaments.store.actions import Action, Actor, act
from samedeal_server.features.tournaments.store.details import details_of
from samedeal_server.features.tournaments.store.lists import summary_of
from samedeal_server.features.tournaments.store.progress import Remaining, advance
from samedeal_server.features.tournaments.views import Tournament
from samedeal_server.race.seat import Player
from samedeal_server.rooms.commands import LoadRoom, RoomCommand
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.store.new_races import Placement

_CACHE_SECONDS: Final = 2
"""A rename changes no version, so it shows only after this long."""
_MIN_OUTAGE_SECONDS: Final = 1


class _Cached(NamedTuple):
    version: int
    expires_at: float
    reading: asyncio.Future[Tournament]


@dataclass
class Tournaments:
    clock: Clock
    database: Database
    journal: Journal
    rooms: Rooms
    router: RoomRouter
    inbox: Inbox
    reserve: DealReserve
    _cache: dict[str, _Cached] = field(default_factory=dict)
    _play_clock_lag: float = -math.inf
    """This grows with each outage. The node's start counts as the end of one."""

    async def view(self, tournament_id: str, viewer_id: str | None) -> Tournament:
        """Returns the tournament, or raises `not_found`. All its viewers share one read."""
        summary, version = await self.database.quick_read(summary_of, tournament_id, viewer_id)
        cached, now = self._cache.get(tournament_id), self.clock.monotonic()
        if cached is None or cached.version < version or cached.expires_at <= now:
            reading = self.database.read(details_of, summary, self.clock.now())
            cached = _Cached(version, now + _CACHE_SECONDS, asyncio.ensure_future(reading))
            self._cache[tournament_id] = cached
            cached.reading.add_done_callback(partial(self._forget_if_failed, tournament_id))
        await asyncio.wait([cached.reading])  # A viewer who leaves does not cancel the read.
        return replace(cached.reading.result(), **asdict(summary), now=self.clock.now())

    async def enter(self, tournament_id: str, player: Player) -> Tournament:
        """Entries come by the hundred, so the pages hear of them together, at the next check."""
        await self.database.write(act, tournament_id, player, Actor.enter, await self._placement())
        return await self.view(tournament_id, player.id)

    async def act(self, tournament_id: str, player: Player, action: Action) -> Tournament:
        write = self.database.write
        remaining = await write(act, tournament_id, player, action, await self._placement())
        if remaining.lacks_deals and await self._stock_deals():
            remaining = await write(advance, tournament_id, await self._placement())
        await self._follow_up(remaining)
        return await self.view(tournament_id, player.id)

    async def update(self) -> None:
        now = self.clock.monotonic()
        self._cache = {id_: each for id_, each in self._cache.items() if each.expires_at > now}
        await self._allow_for_outage()
        await self._stock_deals()
        await self._advance_all(await self.database.read(due.due_tournaments, self.clock.now()))

    async def follow_departures(self) -> None:
        await self._advance_all(await self.database.read(due.with_departures))

    async def load_races_in_play(self) -> None:
        """Loads those that a restart or a hand-over left unloaded. Only a room sees who is away."""
        for code in await self.database.read(due.races_in_play, self.journal.node.id):
            if not (self.rooms.in_memory(code) or self.journal.is_paused):
                await self._command(LoadRoom(code))

    def _forget_if_failed(self, tournament_id: str, reading: asyncio.Future[Tournament]) -> None:
        """Also retrieves the error, which asyncio would log if every viewer has left."""
        if reading.cancelled() or reading.exception():
            self._cache.pop(tournament_id, None)

    async def _placement(self) -> Placement:
        await self._allow_for_outage()
        return self.rooms.placement()

    async def _allow_for_outage(self) -> None:
        lag = self.clock.monotonic() - self.journal.play_clock.now() / 1000
        if lag >= self._play_clock_lag + _MIN_OUTAGE_SECONDS:
            await self.database.write(due.extend_breaks, self.clock.now())
            self._play_clock_lag = lag

    async def _advance_all(self, tournament_ids: Iterable[str]) -> None:
        """Advances each, so that one that fails or waits for another node holds up no other."""
        outcomes = await asyncio.gather(*map(self._advance, tournament_ids), return_exceptions=True)
        for outcome in outcomes:
            if outcome is not None:
                raise outcome

    async def _advance(self, tournament_id: str) -> None:
        if not self.journal.is_paused:
            placement = await self._placement()
            await self._follow_up(await self.database.write(advance, tournament_id, placement))

    async def _stock_deals(self) -> bool:
        return await self.reserve.stock(*await self.database.read(due.deals_wanted))

    async def _follow_up(self, remaining: Remaining) -> None:
        await self.inbox.deliver()
        await asyncio.gather(*map(self._command, remaining.commands))

    async def _command(self, command: RoomCommand) -> None:
        # The race is gone, or cannot be reached now. The next advance repeats what is still needed.
        with suppress(ApiError):
            await self.router.run(command)
