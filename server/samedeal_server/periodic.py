"""Runs periodic tasks. One that raises is logged and counted, and runs again at its next turn."""

import asyncio
from collections.abc import Callable
from inspect import isawaitable
from typing import NoReturn, TypeAlias

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures, name_of
from samedeal_server.db.database import DatabaseUnavailable, Fenced

PeriodicTask: TypeAlias = Callable[[], object]
"""A task is a plain function or an async one."""


class PeriodicTasks:
    def __init__(self, clock: Clock, failures: Failures) -> None:
        self._clock, self._failures = clock, failures
        self._tasks: list[tuple[float, PeriodicTask]] = []

    def every(self, seconds: float, task: PeriodicTask) -> None:
        """Runs the task when the server starts, and then at this interval.

        Runs never overlap, so a task that loops for ever is started again only if it raises.
        """
        self._tasks.append((seconds, task))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for seconds, task in self._tasks:
                group.create_task(self._repeat(seconds, task))

    async def _repeat(self, seconds: float, task: PeriodicTask) -> NoReturn:
        while True:
            # This is read before the task, so a clock that jumps meanwhile still has it run again.
            next_at = self._clock.monotonic() + seconds
            try:
                if isawaitable(running := task()):
                    await running
            except (DatabaseUnavailable, Fenced):
                pass  # The journal meets the same error, and pauses play or stops the node.
            except (Exception, asyncio.CancelledError):
                # A task may get a cancellation that was meant for something that it awaited.
                if (own := asyncio.current_task()) and own.cancelling():
                    raise
                self._failures.report("task", name_of(task))
            await self._clock.sleep(next_at - self._clock.monotonic())
