"""Gives all nodes one calendar, so that one with a wrong clock cannot close a daily early."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, select

from samedeal_server.common.clock import Clock, Timer
from samedeal_server.db.database import Database


class DatabaseCalendar(Clock):
    """A clock whose `now` follows PostgreSQL's."""

    def __init__(self, clock: Clock, database: Database) -> None:
        self._clock, self._database = clock, database
        self._read = clock.now(), clock.monotonic()

    def monotonic(self) -> float:
        return self._clock.monotonic()

    def uptime(self) -> float:
        return self._clock.uptime()

    def now(self) -> datetime:
        instant, read_at = self._read
        return instant + timedelta(seconds=self.monotonic() - read_at)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self._clock.call_later(seconds, callback)

    async def adjust(self) -> None:
        self._read = await self._database.read(self._reading)

    def _reading(self, connection: Connection) -> tuple[datetime, float]:
        instant: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
        return instant.astimezone(UTC), self.monotonic()
