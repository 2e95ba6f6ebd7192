"""Offering moves to a server's players, and reading what that cost."""

import asyncio
import random
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import psutil

from bench.load.servers import Server

_DRAIN_SECONDS: Final = 30
_BUSY: Final = 0.9
_NOTABLE_STEAL: Final = 0.03


@dataclass(frozen=True)
class Sample:
    moves: int
    seconds: float
    cpu_seconds: float
    median_ms: float
    p99_ms: float
    generator_busy: float
    """This is the share of a core that offering the load took."""
    stolen: float
    """This is the share of the machine's time that its host gave to others."""

    @property
    def cpu_us(self) -> float:
        return self.cpu_seconds / self.moves * 1e6

    @property
    def rate(self) -> float:
        return self.moves / self.seconds


async def measure(
    server: Server,
    rate: float | None,
    seconds: float,
    others: Sequence[Server] = (),
    is_over: Callable[[], bool] = lambda: False,
) -> Sample:
    """Offers moves at `rate`, or as fast as they are answered. The CPU of `others` counts too."""
    tally, players = server.tally, random.Random(1).sample(server.players, len(server.players))

    def cpu_seconds() -> float:
        return sum(each.cpu_seconds() for each in (server, *others))

    tally.waits.clear()
    began, own_cpu, cpu = time.perf_counter(), time.process_time(), cpu_seconds()
    psutil.cpu_times_percent()  # The next call reports on the time since this one.
    if rate is None:
        tally.saturating = True
        for player in players:
            player.move(began)
        await asyncio.sleep(seconds)
        tally.saturating = False
    else:
        # Open loop: a move that is sent or answered late still counts from when it was due.
        for number in range(round(rate * seconds)):
            if is_over():
                break
            due = began + number / rate
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(max(early, 0.001))
            players[number % len(players)].move(due)
    async with asyncio.timeout(_DRAIN_SECONDS):
        while any(player.unanswered for player in players):
            await asyncio.sleep(0.01)
    took, waits = time.perf_counter() - began, sorted(tally.waits)
    if tally.refusals:
        raise RuntimeError(f"{server.name} refused {tally.refusals} moves")
    return Sample(
        moves=len(waits),
        seconds=took,
        cpu_seconds=cpu_seconds() - cpu,
        median_ms=waits[len(waits) // 2] * 1000,
        p99_ms=waits[len(waits) * 99 // 100] * 1000,
        generator_busy=(time.process_time() - own_cpu) / took,
        stolen=getattr(psutil.cpu_times_percent(), "steal", 0) / 100,
    )


def spread(samples: Sequence[Sample], figure: Callable[[Sample], float]) -> str:
    values = [figure(sample) for sample in samples]
    return f"{statistics.median(values):.0f} ({min(values):.0f}-{max(values):.0f})"


def described(samples: Sequence[Sample]) -> str:
    """Returns a line of medians, each with the lowest and highest value."""
    line = (
        f"{spread(samples, lambda s: s.cpu_us)} µs CPU a move, "
        f"{spread(samples, lambda s: s.rate)} moves/s, "
        f"median {spread(samples, lambda s: s.median_ms)} ms, "
        f"p99 {spread(samples, lambda s: s.p99_ms)} ms"
    )
    if any(sample.generator_busy > _BUSY for sample in samples):
        line += "  [the load generator was the limit]"
    if (stolen := statistics.mean(sample.stolen for sample in samples)) > _NOTABLE_STEAL:
        line += f"  [the host took {stolen:.0%} of the CPU]"
    return line
