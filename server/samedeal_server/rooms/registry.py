"""Keeps the rooms that are in memory, and loads any other race when someone asks for it.

So one method, `get`, serves for recovery after a crash, taking over from another node, a player's
return to a deserted race, and ending a race that nobody returns to.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Final

from samedeal_input import clean_code
from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.disk import Disk
from samedeal_server.race.config import PUBLIC
from samedeal_server.race.events import RaceReleased
from samedeal_server.race.race import Race
from samedeal_server.rooms.dealer import DealSource
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.room import Room, RoomContext, room_failed
from samedeal_server.rooms.store import nodes
from samedeal_server.rooms.store.log import trim_log
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, find_or_add_race
from samedeal_server.rooms.store.races import due_races, load_races
from samedeal_server.rooms.store.track_records import Contender, track_records
from samedeal_server.rooms.store.visibility import may_see
from samedeal_server.rooms.topics import Topics
from samedeal_server.settings import Settings

logger = logging.getLogger(__name__)

_ROOMS_PER_STEP: Final = 50
_ORPHANS_PER_STEP: Final = 1000
_QUICK_RELOADS: Final = 3
_RELOAD_DELAY_MS: Final = 60 * 1000
"""A room that has used up its quick reloads waits this long for each further one."""


class OwnedElsewhere(ApiError):
    """Another node owns the race. If this reaches a client, that node could not be reached."""

    def __init__(self, owner: str) -> None:
        super().__init__("unavailable", "this race is moving to another server", retry_after=1)
        self.owner = owner


class Rooms:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        database: Database,
        journal: Journal,
        pool: DealSource,
        disk: Disk,
        topics: Topics,
    ) -> None:
        self._settings, self._clock, self._database = settings, clock, database
        self._journal, self._disk = journal, disk
        countdown_ms = round(settings.countdown * 1000)
        self._context = RoomContext(
            clock, journal, pool, topics, self.may_see, countdown_ms, self._release
        )
        self._rooms: dict[str, Room] = {}
        self._in_transit: dict[str, asyncio.Event] = {}
        """Holds the races that are being loaded or unloaded. Each event is set when that ends."""
        self._failures = Counter[str]()
        self._reload_at: dict[str, int] = {}
        self._saw_orphans = False

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._rooms.values()))

    def in_memory(self, typed_code: str) -> Room | None:
        return self._rooms.get(clean_code(typed_code))

    async def get(self, typed_code: str) -> Room:
        """Returns the race's room, which then stays in memory for at least `IDLE_AFTER_MS`."""
        code = clean_code(typed_code)
        while arrived := self._in_transit.get(code):
            await arrived.wait()
        room = self._rooms[code] if code in self._rooms else await self._load(code)
        room.touch()
        room.check_not_failed()
        if room.expired:
            raise _no_such_race(code)
        return room

    async def stored_race(self, typed_code: str) -> Race:
        """Reads a copy of a race, on any node. A record in it is whole only if its game is over."""
        code = clean_code(typed_code)
        race = await self._database.quick_read.merged(load_races, code)
        if race is None:
            raise _no_such_race(code)
        return race

    async def visible_race(self, typed_code: str, viewer_id: str | None) -> Race:
        """Reads a copy of a race, if the viewer may see it."""
        race = await self.stored_race(typed_code)
        await self.check_visible(race, viewer_id)
        return race

    async def may_see(self, race: Race, viewer_id: str | None) -> bool:
        return race.privacy == PUBLIC or await self._database.quick_read(
            may_see, race.id, viewer_id
        )

    async def check_visible(self, race: Race, viewer_id: str | None) -> None:
        """Raises `not_found` if the viewer may not see the race, just as if it did not exist."""
        if not await self.may_see(race, viewer_id):
            raise _no_such_race(race.code)

    async def read_track_records(self, race: Race, player_ids: Iterable[str]) -> None:
        """Gives the race what it needs to judge these players' games the moment that they end."""
        if not (self._settings.fair_play and race.ranked) or race.status == "finished":
            return
        read, game, now = self._database.quick_read.merged, race.config.game, self._clock.now()
        unread = [id_ for id_ in player_ids if id_ not in race.track_records]
        found = await asyncio.gather(
            *(read(track_records, Contender(id_, game, now)) for id_ in unread)
        )
        race.track_records.update(zip(unread, found, strict=True))

    def placement(self) -> Placement:
        """Returns the placement of a race that is made now."""
        why_full = None
        if self._disk.is_nearly_full:
            why_full = "the server's disk is nearly full, so it takes no new races"
        elif len(self._rooms) >= self._settings.max_rooms:
            why_full = "the server has no room for another race"
        journal = self._journal
        return Placement(journal.node, journal.play_clock.now(), self._clock.now(), why_full)

    async def create(self, race: RaceToAdd) -> tuple[str, bool]:
        """Returns the race's code, and whether it is new: see `find_or_add_race`."""
        return await self._database.quick_write(find_or_add_race, race, self.placement())

    def close(self) -> None:
        while self._rooms:
            self._rooms.popitem()[1].close()

    async def load_due(self) -> None:
        """Loads the races that are due, so that their lobbies expire or their games time out."""
        journal = self._journal
        while not journal.is_paused and (
            codes := await self._database.read(
                due_races,
                journal.node.id,
                journal.play_clock.now(),
                _ROOMS_PER_STEP,
                but=self._awaiting_reload(),
            )
        ):
            for code in codes:
                with suppress(ApiError):  # The race has expired, or its room has failed.
                    await self.get(code)
            await journal.stored()

    async def adopt_orphans(self) -> None:
        """Claims races that have no owner, once two checks in a row have found some.

        The delay lets returning players claim their races first, which spreads those over the
        nodes.
        """
        seen_before = self._saw_orphans
        self._saw_orphans = await self._database.read(nodes.any_orphans)
        if seen_before and self._saw_orphans and not self._journal.is_paused:
            clock_ms = await self._journal.stored_clock()
            await self._database.write(
                nodes.claim_orphans, self._journal.node, clock_ms, _ORPHANS_PER_STEP
            )

    async def checkpoint(self) -> None:
        """Checkpoints every room and trims the log.

        Each commit takes only a few rooms, so that no move waits behind thousands of records.
        """
        checkpointed_batch = self._journal.committed
        for count, room in enumerate(self, 1):
            room.checkpoint()
            if count % _ROOMS_PER_STEP == 0:
                await self._journal.stored()
        await self._journal.stored()
        await self._database.write(trim_log, self._journal.node, checkpointed_batch)

    async def _load(self, code: str) -> Room:
        node = self._journal.node
        if code in self._awaiting_reload():
            raise room_failed()
        self._in_transit[code] = asyncio.Event()
        try:
            race = await self.stored_race(code)
            if race.owner is None:
                clock_ms = await self._journal.stored_clock()
                await self._database.write(nodes.claim_race, node, clock_ms, code)
                race = await self.stored_race(code)
            if race.owner == node.id:
                await self.read_track_records(race, race.seats)
        except (ApiError, StorageError):
            raise
        except Exception:
            logger.exception("race %s cannot be loaded", code)
            self._journal.metrics.note_failure("room")
            self._count_failure(code)
            raise room_failed() from None
        finally:
            self._end_transit(code)
        if race.owner != node.id:
            raise OwnedElsewhere(race.owner or "")
        race.fair_play = self._settings.fair_play
        self._rooms[code] = room = Room(race, self._context)
        return room

    def _count_failure(self, code: str) -> None:
        self._failures[code] += 1
        if self._failures[code] > _QUICK_RELOADS:
            self._reload_at[code] = self._journal.play_clock.now() + _RELOAD_DELAY_MS

    def _awaiting_reload(self) -> list[str]:
        now = self._journal.play_clock.now()
        return [code for code, at in self._reload_at.items() if now < at]

    def _end_transit(self, code: str) -> None:
        self._in_transit.pop(code).set()

    def _release(self, room: Room) -> None:
        # The drop comes later, since the room is mid-change and may yet be wanted again.
        asyncio.get_running_loop().call_soon(self._drop, room)

    def _drop(self, room: Room) -> None:
        race = room.race
        is_over = room.expired or room.has_failed or room.is_idle
        if self._rooms.get(race.code) is not room or not is_over:
            return
        room.close()
        del self._rooms[race.code]
        if room.has_failed:
            self._count_failure(race.code)
        else:
            del self._failures[race.code]
            self._reload_at.pop(race.code, None)
            if race.status == "finished":
                self._journal.log_events([RaceReleased(race.id)])
        # Only once all of it is stored can the race be loaded again.
        self._in_transit[race.code] = asyncio.Event()
        self._journal.after_commit(self._end_transit, race.code)


def _no_such_race(code: str) -> ApiError:
    return ApiError("not_found", f"there is no race with the code {code[:12]!r}")
