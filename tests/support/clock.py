"""A clock that tests move."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from samedeal_server.common.clock import Clock

NOON = datetime(2031, 3, 12, 12, tzinfo=UTC)  # a Wednesday


class MovableClock(Clock):
    """Starts at `NOON` and flows like a real one, unless it is `frozen`."""

    def __init__(self, frozen=False):
        self._flow = (lambda: 0.0) if frozen else time.monotonic
        self._frozen = frozen
        self._offset = -self._flow()
        self._epoch = NOON
        self._timers = set()

    def monotonic(self):
        return self._flow() + self._offset

    def uptime(self):
        """`advance` is time in which the server ran, not a freeze."""
        return self.monotonic()

    def now(self):
        return self._epoch + timedelta(seconds=self.monotonic())

    def call_later(self, seconds, callback):
        return _Timer(self, self.monotonic() + seconds, callback)

    def advance(self, seconds):
        """Timers that fall due fire on the event loop's next turn."""
        self._offset += seconds
        for timer in sorted(self._timers, key=lambda timer: timer.due):
            timer.arm()

    def step(self, seconds):
        """Sets the calendar forward or back, as an operator or NTP does. No time passes."""
        self._epoch += timedelta(seconds=seconds)


class _Timer:
    def __init__(self, clock, due, callback):
        self.due, self._clock, self._callback, self._handle = due, clock, callback, None
        self.arm()

    def arm(self):
        self.cancel()
        self._clock._timers.add(self)
        loop, left = asyncio.get_running_loop(), self.due - self._clock.monotonic()
        if left <= 1e-6:
            self._handle = loop.call_soon(self._fire)
        elif not self._clock._frozen:
            self._handle = loop.call_later(left, self._fire)

    def cancel(self):
        self._clock._timers.discard(self)
        if self._handle:
            self._handle.cancel()

    def _fire(self):
        self.cancel()
        self._callback()
