"""The Prometheus counters and histograms. They are updated per commit, never per move."""

import asyncio
from typing import Final, Literal, NoReturn, TypeAlias

from prometheus_client import CollectorRegistry, Counter, Histogram

from samedeal_server.common.errors import ErrorCode

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_LAG_PROBE_SECONDS: Final = 0.25

FailureSource: TypeAlias = Literal["room", "task", "hook", "subscriber", "preview"]


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self._actions = Counter("samedeal_actions", "Actions stored", registry=self.registry)
        self._refusals = Counter(
            "samedeal_refusals", "Requests and frames refused", ["code"], registry=self.registry
        )
        self._failures = Counter(
            "samedeal_failures", "Exceptions contained", ["source"], registry=self.registry
        )
        self._dropped = Counter(
            "samedeal_dropped_messages", "Topic messages over a limit", registry=self.registry
        )
        self._commit_seconds = self._histogram("commit", "How long a commit took")
        self._action_seconds = self._histogram(
            "action", "The longest that an action of each commit waited for its answer"
        )
        self._loop_lag = self._histogram("loop_lag", "How late the event loop ran a timer")

    def note_commit(self, seconds: float) -> None:
        self._commit_seconds.observe(seconds)

    def note_actions(self, count: int, longest_wait: float) -> None:
        self._actions.inc(count)
        self._action_seconds.observe(longest_wait)

    def note_refusal(self, code: ErrorCode) -> None:
        self._refusals.labels(code).inc()

    def note_failure(self, source: FailureSource) -> None:
        self._failures.labels(source).inc()

    def note_dropped_message(self) -> None:
        self._dropped.inc()

    async def watch_loop(self) -> NoReturn:
        loop = asyncio.get_running_loop()
        while True:
            due = loop.time() + _LAG_PROBE_SECONDS
            await asyncio.sleep(_LAG_PROBE_SECONDS)
            self._loop_lag.observe(max(0.0, loop.time() - due))

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(
            f"samedeal_{name}_seconds", meaning, buckets=_SECONDS, registry=self.registry
        )
