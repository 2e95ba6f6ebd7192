"""Timing one row of the survey, and printing all of them."""

import asyncio
import ctypes
import re
import resource
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final, NamedTuple

import click

from bench.load.servers import Samedeal
from samedeal_server.race.config import MAX_MOVES

_PROBE_SECONDS: Final = 0.05


class Timing(NamedTuple):
    wall: float
    cpu: float = 0
    move: float = 0
    """This is the longest that a player in another race waited for a move meanwhile."""


class Stopwatch:
    def __init__(self, server: Samedeal, only: str) -> None:
        self._server, self._only = server, re.compile(only)
        self.rows = defaultdict[str, list[Timing]](list)

    def wants(self, row: str) -> bool:
        return self._only.search(row) is not None

    @asynccontextmanager
    async def timing(self, row: str) -> AsyncIterator[None]:
        if not self._server.players or self._server.players[-1].seq > MAX_MOVES // 2:
            await self._server.seat(2)
        waits = self._server.tally.waits
        waits.clear()
        probing = asyncio.create_task(self._probe())
        cpu, began = self._cpu_seconds(), time.perf_counter()
        try:
            async with asyncio.timeout(600):
                yield
        finally:
            probing.cancel()
        wall, cpu = time.perf_counter() - began, self._cpu_seconds() - cpu
        while self._server.players[-1].unanswered:
            await asyncio.sleep(0.001)
        self.rows[row].append(Timing(wall, cpu, max(waits, default=0)))

    async def _probe(self) -> None:
        """Moves only once a row has proved slow, so that a quick row's CPU is its own."""
        bystander = self._server.players[-1]
        while True:
            await asyncio.sleep(_PROBE_SECONDS)
            if not bystander.unanswered:
                bystander.move(time.perf_counter())

    def _cpu_seconds(self) -> float:
        """Adds the commands that have run. psutil's figure would come in steps of 10 ms."""
        clock, commands = ctypes.c_int(), resource.getrusage(resource.RUSAGE_CHILDREN)
        ctypes.CDLL(None).clock_getcpuclockid(self._server.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value) + commands.ru_utime + commands.ru_stime

    def print(self) -> None:
        click.echo(f"{'most':>9}{'median':>9}{'CPU':>9}{'a move':>9}{'runs':>6}  (milliseconds)")
        for row in sorted(filter(self.wants, self.rows), key=lambda r: -max(self.rows[r]).wall):
            walls, cpus, moves = zip(*self.rows[row], strict=True)
            figures = max(walls), statistics.median(walls), statistics.median(cpus), max(moves)
            cells = "".join(f"{figure * 1000:9.1f}" if figure else " " * 9 for figure in figures)
            click.echo(f"{cells}{len(walls):6}  {row}")
