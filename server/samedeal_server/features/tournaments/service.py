"""Advances the tournaments that are due, has their deals proved ahead, and caches their tables."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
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
from samedeal_server.rooms.commands import RoomCommand
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter

_CACHE_SECONDS: Final = 2
"""A rename changes no version, so it shows only after this long."""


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

    async def view(self, tournament_id: str, viewer_id: str | None) -> Tournament:
        """Returns the tournament, or raises `not_found`. All its viewers share one read."""
        summary, version = await self.database.quick_read(summary_of, tournament_id, viewer_id)
        cached, now = self._cache.get(tournament_id), self.clock.monotonic()
        if cached is None or cached.version < version or cached.expires_at <= now:
            reading = self.database.read(details_of, summary, self.clock.now())
            cached = _Cached(version, now + _CACHE_SECONDS, asyncio.ensure_future(reading))
            self._cache[tournament_id] = cached
        return replace(
            await asyncio.shield(cached.reading), **asdict(summary), now=self.clock.now()
        )

    async def enter(self, tournament_id: str, player: Player) -> Tournament:
        """Entries come by the hundred, so the pages hear of them together, at the next check."""
        await self.database.write(act, tournament_id, player, Actor.enter, self.rooms.placement())
        return await self.view(tournament_id, player.id)

    async def act(self, tournament_id: str, player: Player, action: Action) -> Tournament:
        write = self.database.write
        remaining = await write(act, tournament_id, player, action, self.rooms.placement())
        if remaining.lacks_deals and await self._stock_deals():
            remaining = await write(advance, tournament_id, self.rooms.placement())
        await self._follow_up(remaining)
        return await self.view(tournament_id, player.id)

    async def update(self) -> None:
        now = self.clock.monotonic()
        self._cache = {id_: each for id_, each in self._cache.items() if each.expires_at > now}
        await self._stock_deals()
        await self._advance_all(await self.database.read(due.due_tournaments, self.clock.now()))

    async def follow_departures(self) -> None:
        await self._advance_all(await self.database.read(due.with_departures))

    async def _advance_all(self, tournament_ids: Iterable[str]) -> None:
        """Advances each, so that one that fails or waits for another node holds up no other."""
        outcomes = await asyncio.gather(*map(self._advance, tournament_ids), return_exceptions=True)
        for outcome in outcomes:
            if outcome is not None:
                raise outcome

    async def _advance(self, tournament_id: str) -> None:
        if not self.journal.is_paused:
            placement = self.rooms.placement()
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
