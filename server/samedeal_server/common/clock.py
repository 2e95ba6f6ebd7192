"""The clocks. Everything that depends on time is given a `Clock`, which tests replace."""

import asyncio
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Final, Protocol

UPTIME_READ_SECONDS: Final = 0.5
"""A running server reads `Clock.uptime` at least this often."""
_MAX_GAP_SECONDS: Final = 1.5


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    _read_at = math.inf
    _frozen_for = 0.0

    def monotonic(self) -> float:
        return time.monotonic()

    def uptime(self) -> float:
        """Returns `monotonic` less the time that the process was frozen, as in a paused machine.

        A freeze shows as a long gap between two readings, of which only the beginning counts.
        """
        now = self.monotonic()
        if (excess := now - self._read_at - _MAX_GAP_SECONDS) > 0:
            self._frozen_for += excess
        self._read_at = now
        return now - self._frozen_for

    def now(self) -> datetime:
        """Returns the date and time. It may jump, so it must not be used to time play."""
        return datetime.now(UTC)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        woken = asyncio.Event()
        timer = self.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()


class PlayClock:
    """Counts the milliseconds for which this server has been able to host play, over all its runs.

    Every commit stores the reading, and the next run starts from there. The clock also stands still
    while the database is away or the process is frozen. Races are timed by it, so no outage is
    charged to a player.
    """

    def __init__(self, clock: Clock, start_ms: int) -> None:
        self._clock = clock
        self._stopped_at: int | None = start_ms
        self._zero = 0.0

    def now(self) -> int:
        if self._stopped_at is not None:
            return self._stopped_at
        return round((self._clock.uptime() - self._zero) * 1000)

    def pause(self) -> None:
        self._stopped_at = self.now()

    def resume(self) -> None:
        self._zero = self._clock.uptime() - self.now() / 1000
        self._stopped_at = None

    def call_at(self, when_ms: int, callback: Callable[[], object]) -> Timer:
        """Sets a timer. After a pause the callback comes early, and must set its timer again."""
        seconds = (when_ms - self.now()) / 1000
        return self._clock.call_later(max(seconds, 0 if self._stopped_at is None else 1), callback)
