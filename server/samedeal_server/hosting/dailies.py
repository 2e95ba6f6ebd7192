"""The daily: a challenge that the server opens for each game and UTC day."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Final

from sqlalchemy import Connection

from samedeal_server.hosting.clock import Clock
from samedeal_server.hosting.deal_pool import DealPool, Order
from samedeal_server.hosting.room import Room
from samedeal_server.hosting.rooms import Rooms
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.terms import Dealing, Terms
from samedeal_server.storage import challenges
from samedeal_server.storage.database import Database
from samedeal_server.storage.races import find_or_add_race, find_race

ATTEMPT_SECONDS: Final = 2 * 60 * 60


class Dailies:
    def __init__(self, clock: Clock, database: Database, pool: DealPool, rooms: Rooms) -> None:
        self._clock, self._database, self._pool, self._rooms = clock, database, pool, rooms
        self._opening: dict[str, asyncio.Lock] = {}

    async def attempt(self, game: str, player: Player) -> tuple[Room, bool]:
        """The player's one attempt today, and whether it is new."""
        try:
            due_ms = self._rooms.new_lobby_due()
        except Problem:  # a full server still lets a player back in
            if code := await self._database.read(_entered, game, player, self._clock.now()):
                return await self._rooms.get(code), False
            raise
        while not (
            entered := await self._database.write(_enter, game, player, due_ms, self._clock.now())
        ):
            await self.open_today(game)
        code, is_new = entered
        room = await self._rooms.get(code)
        room.hold_seat(player)
        return room, is_new

    async def open_today(self, game: str) -> None:
        async with self._opening.setdefault(game, asyncio.Lock()):
            if not await self._database.read(challenges.current_daily, game, self._clock.now()):
                pool_id = (await self._next_deal(game)).pool_id
                assert pool_id is not None
                await self._database.write(challenges.add_daily, game, pool_id, self._clock.now())

    async def settle(self) -> None:
        """Closes each challenge whose time is over, and opens its deal once nobody is playing."""
        now = self._clock.now()
        if not await self._database.read(challenges.any_to_settle, now):
            return
        for code in await self._database.write(challenges.close_overdue, now):
            with suppress(Problem):  # it has lapsed by itself
                (await self._rooms.get(code)).lapse()
        await self._rooms.stored()
        self._rooms.unseal(await self._database.write(challenges.archive_ended))

    async def _next_deal(self, game: str) -> Dealing:
        order = Order(game)
        dealt: asyncio.Future[Dealing] = asyncio.get_running_loop().create_future()

        def try_again() -> None:
            if not dealt.done() and (dealing := self._pool.take(order)):
                dealt.set_result(dealing)

        self._pool.wait(order, try_again)
        try:
            try_again()
            return await dealt
        finally:
            self._pool.stop_waiting(try_again)


def _entered(connection: Connection, game: str, player: Player, now: datetime) -> str | None:
    daily = challenges.current_daily(connection, game, now)
    if daily is None:
        return None
    return find_race(connection, host_id=player.id, challenge_id=daily.challenge.id)


def _enter(
    connection: Connection, game: str, player: Player, due_ms: int, now: datetime
) -> tuple[str, bool] | None:
    """In one transaction, so that nobody enters a challenge that has just closed."""
    daily = challenges.current_daily(connection, game, now)
    if daily is None:
        return None
    terms = Terms(
        game=game, host=player.id, seats=1, time_limit=ATTEMPT_SECONDS, challenge=daily.challenge
    )
    return find_or_add_race(connection, terms, daily.dealing, due_ms, now)
