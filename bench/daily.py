"""Measures a real server's CPU time for `/api/daily`, beside that for `/healthz`.

    python -m bench.daily [--database URL] [--results N]

The server runs on a copy of the year in `bench.past_year`. The player has won every daily in it.
"""

import asyncio
import statistics
from collections.abc import Awaitable, Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click
import msgspec
import uvloop

from bench.load.servers import Samedeal, for_each
from bench.past_year import REGULAR
from bench.survey.run import site_copy
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.players.queries import add_token

RUNS: Final = 5
REQUESTS: Final = 200
RATE: Final = 100
CLIENTS: Final = 16

Request = Callable[[], Awaitable[object]]


@click.command(help="Measure the server's CPU time for /api/daily.")
@click.option("--database", "url", metavar="URL", help="A scratch PostgreSQL database, to fill.")
@click.option("--results", type=click.IntRange(10_000), default=10_000, show_default=True)
def main(url: str | None, results: int) -> None:
    try:
        with (
            TemporaryDirectory() as name,
            site_copy(url, results, Path(name, "sites"), Path(name)) as site,
        ):
            uvloop.run(_measure(Samedeal(site)))
    except StorageError as error:
        raise click.ClickException(str(error)) from None


async def _measure(server: Samedeal) -> None:
    with closing(Database(server.database)) as database:
        token = await database.write(add_token, REGULAR, datetime.now(UTC))
    requests: dict[str, Request] = {
        "/healthz": partial(server.get, "/healthz", msgspec.Raw),
        "/api/daily, not signed in": partial(server.get, "/api/daily", msgspec.Raw),
        "/api/daily, with history": partial(server.get, "/api/daily", msgspec.Raw, token),
    }
    click.echo(f"Milliseconds of CPU a request, the median of {RUNS} runs")
    click.echo(f"{'':28}{f'{RATE} a second':>14}{f'{CLIENTS} at a time':>14}")
    async with server.running():
        for name, request in requests.items():
            cells = ""
            for send in (_at_a_steady_rate, _without_pause):
                runs = []
                for _ in range(RUNS):
                    before, count = server.cpu_seconds(), await send(request)
                    runs.append((server.cpu_seconds() - before) * 1000 / count)
                cells += f"{statistics.median(runs):14.2f}"
            click.echo(f"{name:28}{cells}")


async def _at_a_steady_rate(request: Request) -> int:
    async def when_due(number: int) -> None:
        await asyncio.sleep(number / RATE)
        await request()

    await asyncio.gather(*map(when_due, range(REQUESTS)))
    return REQUESTS


async def _without_pause(request: Request) -> int:
    return len(await for_each(range(4 * REQUESTS), lambda _: request(), CLIENTS))


if __name__ == "__main__":
    main()
