"""Ends challenges, both dailies and the deals of club events."""

from contextlib import suppress
from dataclasses import dataclass

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.challenges.queries import any_to_settle, archive_ended, close_overdue
from samedeal_server.rooms.commands import Expire
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.router import RoomRouter


@dataclass(frozen=True)
class Challenges:
    clock: Clock
    database: Database
    journal: Journal
    router: RoomRouter
    inbox: Inbox

    async def settle(self) -> None:
        """Closes each challenge whose time is over, and opens its deal once nobody is playing."""
        now = self.clock.now()
        if not await self.database.read(any_to_settle, now):
            return
        for code in await self.database.write(close_overdue, now):
            with suppress(ApiError):  # The lobby has expired by itself, or will at the next try.
                await self.router.run(Expire(code))
        await self.journal.stored()
        await self.database.write(archive_ended)
        await self.inbox.deliver()
