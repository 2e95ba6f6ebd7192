"""The daily: a challenge that the server opens for each game and UTC day."""

import asyncio
from contextlib import suppress
from typing import Final

from sqlalchemy import Connection

from samedeal_server.hosting.clock import Clock
from samedeal_server.hosting.deal_pool import DealPool, Order
from samedeal_server.hosting.desk import Desk
from samedeal_server.hosting.errands import Lapse
from samedeal_server.hosting.notices import Notices
from samedeal_server.hosting.rooms import Rooms
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.terms import Terms
from samedeal_server.storage import challenges
from samedeal_server.storage.database import Database
from samedeal_server.storage.lease import Node
from samedeal_server.storage.races import Placement, find_or_add_race

ATTEMPT_SECONDS: Final = 2 * 60 * 60


class Dailies:
    def __init__(
        self,
        clock: Clock,
        database: Database,
        node: Node,
        pool: DealPool,
        rooms: Rooms,
        desk: Desk,
        notices: Notices,
    ) -> None:
        self._clock, self._database, self._node, self._pool = clock, database, node, pool
        self._rooms, self._desk, self._notices = rooms, desk, notices
        self._opening: dict[str, asyncio.Lock] = {}

    async def attempt(self, game: str, player: Player) -> tuple[str, bool]:
        """The code of the player's one attempt today, and whether it is new."""
        write = self._database.quick_write
        while not (entered := await write(_enter, game, player, self._rooms.placement())):
            await self.open_today(game)
        return entered

    async def open_today(self, game: str) -> None:
        database = self._database
        async with self._opening.setdefault(game, asyncio.Lock()):
            if await database.read(challenges.current_daily, game, self._clock.now()):
                return
            dealing = await self._pool.next_deal(Order(game))
            assert dealing.pool_id is not None
            if not await database.write(
                challenges.add_daily, self._node, game, dealing.pool_id, self._clock.now()
            ):
                self._pool.put_back(game, dealing)

    async def settle(self) -> None:
        """Closes each challenge whose time is over, and opens its deal once nobody is playing."""
        now = self._clock.now()
        if not await self._database.read(challenges.any_to_settle, now):
            return
        for code in await self._database.write(challenges.close_overdue, now):
            with suppress(Problem):  # it has lapsed by itself, or will at the next try
                await self._desk.run(Lapse(code))
        await self._rooms.stored()
        await self._database.write(challenges.archive_ended)
        await self._notices.deliver()


def _enter(
    connection: Connection, game: str, player: Player, placement: Placement
) -> tuple[str, bool] | None:
    """In one transaction, so that nobody enters a challenge that has just closed."""
    daily = challenges.current_daily(connection, game, placement.now)
    if daily is None:
        return None
    terms = Terms(
        game=game, host=player.id, seats=1, time_limit=ATTEMPT_SECONDS, challenge=daily.challenge
    )
    return find_or_add_race(connection, terms, daily.dealing, placement)
