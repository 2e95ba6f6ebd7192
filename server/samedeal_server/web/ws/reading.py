"""Reads the websockets: each as its data arrives, or on a busy server all together.

Waking the process, and a commit, each cost more than checking a move. So the sockets are in a
selector of their own. The event loop watches it while the server is quiet, and polls it by a timer
while the server is busy. Until then the data waits in the kernel, as if it were still on its way.
The moves of one poll share a commit, for which they would have waited anyway.
"""

import asyncio
import logging
import os
import selectors
from typing import Final

from samedeal_server.common.clock import Clock, Timer

logger = logging.getLogger(__name__)

BUSY_READS_A_SECOND: Final = 1000
POLL_SECONDS: Final = 0.016
SAMPLE_SECONDS: Final = 0.1
_READ_BYTES: Final = 16 * 1024


class Reading:
    """Lets each transport read for itself. Windows needs this, since it cannot nest selectors."""

    def start(self, transport: asyncio.Transport) -> None:
        transport.resume_reading()

    def stop(self, transport: asyncio.Transport) -> None:
        transport.pause_reading()

    def close(self) -> None:
        """Has nothing to release."""


class PolledReading(Reading):
    def __init__(self, clock: Clock) -> None:
        self._clock, self._loop = clock, asyncio.get_running_loop()
        self._selector = selectors.DefaultSelector()
        self._descriptors: dict[asyncio.Transport, int] = {}
        self._reads, self._sample_began = 0, clock.monotonic()
        self._is_busy = False
        self._timer: Timer | None = None
        self._loop.add_reader(self._selector, self._poll)

    def start(self, transport: asyncio.Transport) -> None:
        if transport not in self._descriptors:
            transport.pause_reading()
            self._descriptors[transport] = descriptor = transport.get_extra_info("socket").fileno()
            self._selector.register(descriptor, selectors.EVENT_READ, transport)

    def stop(self, transport: asyncio.Transport) -> None:
        """Must be called by the time the connection is lost, as its descriptor is then reused."""
        if transport in self._descriptors:
            self._selector.unregister(self._descriptors.pop(transport))

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._loop.remove_reader(self._selector)
        self._descriptors.clear()
        self._selector.close()

    def _poll(self) -> None:
        ready = self._selector.select(0)
        self._count(len(ready))
        if self._is_busy:
            self._timer = self._clock.call_later(POLL_SECONDS, self._poll)
        for key, _ in ready:
            transport = key.data
            try:
                if data := os.read(key.fd, _READ_BYTES):
                    transport.get_protocol().data_received(data)
                else:
                    self.stop(transport)  # Closing may have to wait for unsent data.
                    transport.close()
            except BlockingIOError:
                pass  # The kernel may report a packet and then discard it.
            except OSError:
                transport.abort()
            except Exception:
                logger.exception("a websocket failed")
                transport.abort()

    def _count(self, reads: int) -> None:
        """Decides at the end of each sample whether the timer or the event loop polls next."""
        self._reads += reads
        now = self._clock.monotonic()
        if (seconds := now - self._sample_began) < SAMPLE_SECONDS:
            return
        was_busy, self._is_busy = self._is_busy, self._reads >= BUSY_READS_A_SECOND * seconds
        self._reads, self._sample_began = 0, now
        if self._is_busy and not was_busy:
            self._loop.remove_reader(self._selector)
        elif was_busy and not self._is_busy:
            self._loop.add_reader(self._selector, self._poll)
