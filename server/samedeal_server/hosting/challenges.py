"""The end of a challenge, be it a daily or a deal of a club's event."""

from contextlib import suppress
from dataclasses import dataclass

from samedeal_server.hosting.clock import Clock
from samedeal_server.hosting.desk import Desk
from samedeal_server.hosting.errands import Lapse
from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.notices import Notices
from samedeal_server.race.problems import Problem
from samedeal_server.storage.challenges import any_to_settle, archive_ended, close_overdue
from samedeal_server.storage.database import Database


@dataclass(frozen=True)
class Challenges:
    clock: Clock
    database: Database
    journal: Journal
    desk: Desk
    notices: Notices

    async def settle(self) -> None:
        """Closes each one whose time is over, and opens its deal once nobody is playing."""
        now = self.clock.now()
        if not await self.database.read(any_to_settle, now):
            return
        for code in await self.database.write(close_overdue, now):
            with suppress(Problem):  # it has lapsed by itself, or will at the next try
                await self.desk.run(Lapse(code))
        await self.journal.stored()
        await self.database.write(archive_ended)
        await self.notices.deliver()
