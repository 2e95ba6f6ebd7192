"""The rooms in memory. Any other race is loaded from the database when someone asks for it.

So recovery after a crash, a player's return to a deserted race and the end of a race that nobody
returns to are all the same thing: `get`.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Final

from samedeal_server.hosting.clock import Clock
from samedeal_server.hosting.deal_pool import DealPool
from samedeal_server.hosting.disk import Disk
from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.room import Room, Venue
from samedeal_server.race.codes import clean_code
from samedeal_server.race.lobby import LIFE_MS
from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.race import Race
from samedeal_server.race.terms import Dealing, Terms
from samedeal_server.race.views import race_view
from samedeal_server.settings import Settings
from samedeal_server.storage.database import Database
from samedeal_server.storage.log import trim_log
from samedeal_server.storage.races import due_races, find_or_add_race, load_race

_ROOMS_PER_STEP: Final = 50


class Rooms:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        database: Database,
        journal: Journal,
        pool: DealPool,
        disk: Disk,
    ) -> None:
        self._settings, self._clock, self._database = settings, clock, database
        self._journal, self._disk = journal, disk
        self._venue = Venue(clock, journal, pool, round(settings.countdown * 1000), self._release)
        self._rooms: dict[str, Room] = {}
        self._loading: dict[str, asyncio.Event] = {}

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._rooms.values()))

    async def get(self, typed_code: str) -> Room:
        """The room stays in memory for at least `DESERTED_AFTER_MS` from now."""
        code = clean_code(typed_code)
        while loaded := self._loading.get(code):
            await loaded.wait()
        room = self._rooms[code] if code in self._rooms else await self._load(code)
        if room:
            room.wake()
        if room is None or room.lapsed:
            raise Problem("not_found", f"there is no race with the code {code[:12]!r}")
        return room

    async def view(self, room: Room) -> RaceView:
        view = race_view(room.race)
        await self._journal.stored()
        return view

    def new_lobby_due(self) -> int:
        """When a lobby made now would lapse. Refuses if there is no room for one."""
        if len(self._rooms) >= self._settings.max_rooms:
            raise Problem("server_full", "the server has no room for another race", retry_after=30)
        self._disk.check_room()
        return self._journal.play_clock.now() + LIFE_MS

    async def create(self, terms: Terms, dealing: Dealing | None = None) -> tuple[Room, bool]:
        """The room, and whether it is new: see `find_or_add_race`."""
        code, is_new = await self._database.write(
            find_or_add_race, terms, dealing, self.new_lobby_due(), self._clock.now()
        )
        return await self.get(code), is_new

    def rename(self, player: Player) -> None:
        def rename_in(race: Race) -> None:
            race.seats[player.id].player = player

        for room in self:
            if player.id in room.race.seats:
                room.amend(rename_in)

    def unseal(self, challenge_ids: set[int]) -> None:
        """Tells the attempts in memory that their challenge has been archived."""
        for room in self if challenge_ids else ():
            challenge = room.race.terms.challenge
            if challenge and challenge.id in challenge_ids:
                room.amend(lambda race: setattr(race, "sealed", False))

    async def stored(self) -> None:
        await self._journal.stored()

    async def wake_due(self) -> None:
        """Lapses lobbies and ends races that are not in memory to do so themselves."""
        while codes := await self._database.read(
            due_races, self._journal.play_clock.now(), _ROOMS_PER_STEP
        ):
            for code in codes:
                with suppress(Problem):  # it has lapsed
                    await self.get(code)
            await self._journal.stored()

    async def fold_log(self) -> None:
        """A few rooms to a commit, so that no player's move waits behind thousands of records."""
        folded_batch = self._journal.committed
        for count, room in enumerate(self, 1):
            room.fold()
            if count % _ROOMS_PER_STEP == 0:
                await self._journal.stored()
        await self._journal.stored()
        await self._database.write(trim_log, self._journal.node, folded_batch)

    async def _load(self, code: str) -> Room | None:
        self._loading[code] = asyncio.Event()
        try:
            race = await self._database.read(load_race, code)
        finally:
            self._loading.pop(code).set()
        if race is None:
            return None
        race.fair_play = self._settings.fair_play
        self._rooms[code] = room = Room(race, self._venue)
        return room

    def _release(self, room: Room) -> None:
        # Only once all of it is stored can the race be loaded again.
        self._journal.after_commit(asyncio.get_running_loop().call_soon, partial(self._drop, room))

    def _drop(self, room: Room) -> None:
        code = room.race.code
        if self._rooms.get(code) is room and (room.lapsed or room.is_deserted):
            room.close()
            del self._rooms[code]
