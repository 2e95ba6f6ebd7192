"""Logs and counts the exceptions that the server catches so that races can go on."""

import logging
import math
from functools import partial
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.metrics import FailureSource, Metrics

logger = logging.getLogger(__name__)

_LOG_EVERY_SECONDS: Final = 60


class Failures:
    def __init__(self, clock: Clock, metrics: Metrics) -> None:
        self._clock, self._metrics = clock, metrics
        self._logged_at: dict[str, float] = {}

    def report(self, source: FailureSource, name: str) -> None:
        """Counts the exception that is being handled, and logs it at most once a minute.

        A task that fails four times a second would otherwise fill the disk with tracebacks.
        """
        self._metrics.note_failure(source)
        now = self._clock.monotonic()
        if now >= self._logged_at.get(name, -math.inf) + _LOG_EVERY_SECONDS:
            self._logged_at[name] = now
            logger.exception("the %s %s failed", source, name)


def name_of(function: object) -> str:
    """Returns the name by which the log refers to a function, a method or a partial."""
    named = function.func if isinstance(function, partial) else function
    return str(getattr(named, "__qualname__", type(named).__name__))
