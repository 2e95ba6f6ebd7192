"""Prints each figure as the median of several runs. It needs Caddy, OpenSSL and Chromium."""

import asyncio
from statistics import median

import click

from bench.pages.line import DOWN_BITS_PER_SECOND, ROUND_TRIP_SECONDS
from bench.pages.site import Site, open_site
from bench.pages.table import CPU_SLOWDOWN, READING_MS, join_to_cards, table_frames
from bench.pages.visits import server_cost, time_visits


@click.command()
@click.option("--runs", default=3, show_default=True)
@click.argument("names", nargs=-1)
def main(runs: int, names: tuple[str, ...]) -> None:
    """Times all, or only the NAMES: pages such as `home`, and `join`, `frames` and `cost`."""
    asyncio.run(_run(runs, names))


async def _run(runs: int, names: tuple[str, ...]) -> None:
    async with open_site() as site:
        pages = {n: page for n, page in (await site.fill()).items() if n in names or not names}
        if pages:
            await _print_visits(site, pages, runs)
        for name, show in ("join", _print_join), ("frames", _print_frames), ("cost", _print_cost):
            if name in names or not names:
                await show(site, runs)


async def _print_visits(site: Site, pages: dict[str, tuple[str, str | None]], runs: int) -> None:
    print(
        f"First screen at {ROUND_TRIP_SECONDS * 1000:.0f} ms and {DOWN_BITS_PER_SECOND / 1e6} "
        "Mbit/s. Each visit also pays two round trips to open its connection."
    )
    parts = " connecting    KB trips"
    print(f"{'':18}{'First visit':>11}{parts}{'Second visit':>14}{parts}")
    for name, (path, token) in pages.items():
        first, second = (
            f"{screen.ms:8.0f} ms {screen.connecting_ms:7.0f} ms "
            f"{screen.kilobytes:5.1f} {screen.round_trips:5}"
            for screen in await time_visits(site, path, token, runs)
        )
        print(f"{name:18}{first}   {second}", flush=True)


async def _print_join(site: Site, runs: int) -> None:
    total, code = map(median, zip(*[await join_to_cards(site) for _ in range(runs)], strict=True))
    print(f"Join to cards, after reading for {READING_MS} ms: {total:.0f} ms, {code:.0f} for code")


async def _print_frames(site: Site, runs: int) -> None:
    results = zip(*[await table_frames(site) for _ in range(runs)], strict=True)
    for name, frames in zip(("Dealing", "Dragging"), results, strict=True):
        print(
            f"{name} Double ForeCell, CPU slowed {CPU_SLOWDOWN} times: longest frame "
            f"{median(each.longest_ms for each in frames):.0f} ms, longest task "
            f"{median(each.longest_task_ms for each in frames):.0f} ms of CPU"
        )


async def _print_cost(site: Site, runs: int) -> None:
    for who, token in ("a stranger", None), ("a player", site.host):
        results = zip(*[await server_cost(site, token) for _ in range(runs)], strict=True)
        first, second = (
            f"{median(ms for ms, _ in costs):.1f} ms in {costs[0][1]} requests" for costs in results
        )
        print(f"Server CPU for {who}'s home visit: first {first}, second {second}")


main()
