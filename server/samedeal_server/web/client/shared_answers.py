"""Lets a crowd of signed-out visitors share the home page's first data."""

import math
from typing import Final

from samedeal_server.common.clock import Clock

SHARED_SECONDS: Final = 1
OWN_READS: Final = 5
"""This many visitors in each period read for themselves, so a quiet site shows nothing stale."""


class SharedAnswers:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._answers: dict[str, bytes] = {}
        self._reads, self._ends_at = 0, -math.inf

    def take(self) -> dict[str, bytes]:
        """Returns the answers by address, or none if this visitor should read and `keep` them."""
        if (now := self._clock.monotonic()) >= self._ends_at:
            self._answers, self._reads, self._ends_at = {}, 0, now + SHARED_SECONDS
        self._reads += 1
        return self._answers if self._reads > OWN_READS else {}

    def keep(self, answers: dict[str, bytes]) -> None:
        self._answers = answers
