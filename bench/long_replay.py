"""How long the largest possible replay holds up the event loop: `python -m bench.long_replay`."""

import asyncio
import time
from collections.abc import Coroutine
from itertools import cycle, islice

from samedeal_engine.actions import Action, Move, Undo
from samedeal_engine.deals import Deal
from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import Limits
from samedeal_server.features.replays.service import Replays
from samedeal_server.race.config import MAX_MOVES, MAX_SEATS, AssignedDeal, RaceConfig
from samedeal_server.race.race import Race
from samedeal_server.race.record import pack_entry
from samedeal_server.race.seat import Player, Seat


def largest_race() -> Race:
    to_and_fro: list[Action] = [Move("t1", "c", 1, auto=True), Undo()]
    actions = enumerate(islice(cycle(to_and_fro), MAX_MOVES))
    record = bytearray().join(pack_entry(200 * n, action, 0) for n, action in actions)
    seats = [Seat(n, Player(f"{n}", "Guest"), "timed_out", record) for n in range(MAX_SEATS)]
    return Race(
        id=1,
        code="ACDFHJ",
        config=RaceConfig(
            kind="friendly", game="freecell", host="0", seats=MAX_SEATS, time_limit=1200
        ),
        due_ms=0,
        status="finished",
        assigned=AssignedDeal(Deal(number=1)),
        sealed=False,
        seats={seat.player.id: seat for seat in seats},
    )


async def measure(name: str, writing: Coroutine[None, None, bytes]) -> None:
    """Times the event loop's turns by this thread's CPU clock, which ignores other programs."""
    task, began, longest = asyncio.create_task(writing), time.perf_counter(), 0.0
    while not task.done():
        before = time.thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.thread_time() - before)
    print(
        f"{name}: {len(task.result()) / 1e6:.1f} MB in {time.perf_counter() - began:.2f} s, "
        f"longest turn {longest * 1000:.1f} ms"
    )


async def main() -> None:
    race, replays = largest_race(), Replays(Limits(Clock(), enabled=False))
    await measure("the whole race", replays.of_race(race, ""))
    await measure("one player's steps", replays.of_seat(race, race.seats["0"], ""))


if __name__ == "__main__":
    asyncio.run(main())
