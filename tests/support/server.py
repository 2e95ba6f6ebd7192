"""The whole server inside the test's own event loop, on a real socket and a real database."""

import asyncio

import msgspec
from sqlalchemy import select, text

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.app import open_server
from samedeal_server.db.database import Database
from samedeal_server.db.tables.races import races
from samedeal_server.features.deals.queries import winning_line
from samedeal_server.features.deals.service import DealPool
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.settings import Settings
from tests.support.clock import MovableClock
from tests.support.lines import KnownDeals
from tests.support.wire import Wire, eventually

TEST_SETTINGS = {
    "port": 0,
    "countdown": 0,
    "rate_limits": False,
    "fair_play": False,
    "pool_size": 2,
}


class LiveServer(Wire):
    def __init__(self, database_url, *, frozen=False, prover=None, **settings):
        self.clock = MovableClock(frozen)
        self.prover = prover or KnownDeals()
        self.settings = Settings(database=database_url, **TEST_SETTINGS | settings)
        self.services = self._task = None

    async def open(self):
        self._stopping, ready = asyncio.Event(), asyncio.get_running_loop().create_future()
        self._task = asyncio.create_task(self._run(ready))
        await asyncio.wait([ready, self._task], return_when=asyncio.FIRST_COMPLETED)
        if not ready.done():
            await self.stop()  # raises what went wrong
        if type(self.prover) is KnownDeals:
            await eventually(self._is_stocked)
        return self

    async def stop(self):
        if task := self._task:
            self._task = None
            self._stopping.set()
            await task

    async def restart(self, outage=0):
        """On the same port, `outage` seconds later."""
        await self.stop()
        self.clock.advance(outage)
        await self.open()

    async def sql(self, statement, **values):
        """Its rows, if it has any."""

        def run(connection):
            result = connection.execute(text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else None

        await self.journal.stored()
        return await self.database.write(run)

    async def winning_line(self, code):
        """Messages without `seq` that win the deal that the server picked for this race."""

        def read(connection):
            pool_id = connection.scalar(select(races.c.deal_id).filter_by(code=code))
            return msgspec.to_builtins(winning_line(connection, pool_id))

        return await self.database.read(read)

    def _is_stocked(self):
        """So that no race of a test has to wait for its deal."""
        return all(self.pool.depth(game, grade) for game in GAMES for grade in GRADES)

    async def _run(self, ready):
        async with open_server(self.settings, self.clock, self.prover) as (self.services, port):
            self.database, self.journal = self.services[Database], self.services[Journal]
            self.rooms, self.pool = self.services[Rooms], self.services[DealPool]
            self.inbox = self.services[Inbox]
            self.settings = msgspec.structs.replace(self.settings, port=port)
            self.url = f"http://127.0.0.1:{port}"
            ready.set_result(None)
            await self._stopping.wait()
