"""Encodes replays as JSON without holding up the races that are running.

The largest has half a million actions. So one replay is written at a time, in slices with a pause
after each, and the latest are cached: everyone in a race asks for the same one as it ends. A thread
would not do, as it holds the interpreter's lock against the event loop and the journal alike.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from typing import Final

import msgspec

from samedeal_engine.view import view
from samedeal_server.common.limits import Limits
from samedeal_server.features.replays.limits import REPLAYS_PER_ADDRESS
from samedeal_server.features.replays.rules import PlayerReplay, Replay, Run, steps
from samedeal_server.race.config import MAX_MOVES
from samedeal_server.race.race import Race
from samedeal_server.race.record import TimedAction, unpack_record
from samedeal_server.race.seat import Seat
from samedeal_server.race.views import race_view

_SLICE: Final = 100
_WORK_SECONDS: Final = 0.002
_PAUSE_SECONDS: Final = 0.002
_MAX_CACHED_BYTES: Final = 64 * 1024 * 1024
_MAX_CACHED_REPLAYS: Final = 64


class Replays:
    """Encodes and caches the replays of races that have passed `check_replayable`."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = asyncio.Lock()
        self._cache: dict[bytes, bytes] = {}
        self._pause_at = 0.0

    async def of_race(self, race: Race, address: str) -> bytes:
        """Returns the JSON of a `Replay`."""
        public = race_view(race)
        runs = [Run(standing.player, standing.name, []) for standing in public.standings]

        async def write() -> list[bytes]:
            parts = [_json_prefix(Replay(public, view(race.dealt), []))]
            for number, run in enumerate(runs):
                actions = await self._items(unpack_record(race.seats[run.player].record))
                parts += (b"," if number else b"", _json_prefix(run), actions, b"]}")
            return [*parts, b"]}"]

        moves = sum(standing.moves for standing in public.standings)
        return await self._written(msgspec.json.encode(public), write, moves, address)

    async def of_seat(self, race: Race, seat: Seat, address: str) -> bytes:
        """Returns the JSON of a `PlayerReplay`."""
        head = _json_prefix(PlayerReplay(seat.player.id, seat.player.name, view(race.dealt), []))

        async def write() -> list[bytes]:
            return [head, await self._items(steps(race, seat)), b"]}"]

        return await self._written(race.code.encode() + head, write, seat.moves, address)

    async def _written(
        self, key: bytes, write: Callable[[], Awaitable[list[bytes]]], moves: int, address: str
    ) -> bytes:
        """Returns the cached JSON, or writes it. `key` holds all that can change, such as names."""
        if key in self._cache:
            return self._cache[key]
        async with self._lock:
            if key not in self._cache:
                self._limits.charge((REPLAYS_PER_ADDRESS, address))
                for _ in range(moves // MAX_MOVES):
                    self._limits.spend(REPLAYS_PER_ADDRESS, address)
                # A long join releases the interpreter's lock, so a thread helps here.
                self._add_to_cache(key, await asyncio.to_thread(b"".join, await write()))
            return self._cache[key]

    def _add_to_cache(self, key: bytes, written: bytes) -> None:
        cache, room = self._cache, _MAX_CACHED_BYTES - len(written)
        while cache and (len(cache) >= _MAX_CACHED_REPLAYS or sum(map(len, cache.values())) > room):
            del cache[next(iter(cache))]
        cache[key] = written

    async def _items(self, actions: Iterator[TimedAction]) -> bytes:
        """Returns the actions as a JSON array without its brackets."""
        slices = []
        while some := list(islice(actions, _SLICE)):
            slices.append(msgspec.json.encode(some)[1:-1])
            if time.perf_counter() >= self._pause_at:
                await asyncio.sleep(_PAUSE_SECONDS)
                self._pause_at = time.perf_counter() + _WORK_SECONDS
        return b",".join(slices)


def _json_prefix(ends_in_empty_list: Replay | Run | PlayerReplay) -> bytes:
    """Returns the struct's JSON, up to where the items of its last field go."""
    return msgspec.json.encode(ends_in_empty_list).removesuffix(b"]}")
