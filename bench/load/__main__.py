import gc
import random
import resource
from pathlib import Path

import click
import uvloop
from platformdirs import user_cache_path

from bench.load import scenarios
from bench.load.capacity import fill
from bench.load.plot import bar_chart
from bench.load.servers import Colyseus, Echo, Samedeal
from bench.survey.run import run_survey


@click.group(chain=True)
@click.option("--database", metavar="URL", help="A scratch PostgreSQL database, not SQLite.")
@click.pass_context
def main(context: click.Context, database: str | None) -> None:
    """Runs one or more scenarios, each on a new server."""
    context.obj = database
    max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(max_files, 65536), max_files))
    gc.set_threshold(1_000_000)  # A pause here would count as the server's.


@main.command()
@click.option("--plot", type=click.Path(path_type=Path), help="Writes an SVG chart there.")
@click.pass_obj
def compare(database: str | None, plot: Path | None) -> None:
    """Measures CPU per move, beside a bare echo and Colyseus."""
    medians = uvloop.run(scenarios.compare([Echo(), Colyseus(), Samedeal(database)]))
    if plot:
        plot.write_text(bar_chart(medians), encoding="utf-8")


@main.command()
@click.pass_obj
def crowd(database: str | None) -> None:
    """Measures 1,000 and 10,000 players, and the recovery from kill -9."""
    uvloop.run(scenarios.crowd(Samedeal(database)))


@main.command()
@click.option("--players", default=20_000, type=click.IntRange(100, 24_000))
@click.pass_obj
def capacity(database: str | None, players: int) -> None:
    """Measures 10,000 players beside 100 visitors a second, and then 20,000."""
    uvloop.run(fill(Samedeal(database), players))


@main.command()
@click.pass_obj
def stadium(database: str | None) -> None:
    """Measures 100 seats and 1,000 spectators in one race."""
    uvloop.run(scenarios.stadium(Samedeal(database)))


@main.command()
@click.option("--spectators", default=1000, type=click.IntRange(1, 10_000))
@click.pass_obj
def boards(database: str | None, spectators: int) -> None:
    """Measures 100 seats, while 1,000 spectators each follow two boards."""
    uvloop.run(scenarios.boards(Samedeal(database), spectators))


@main.command()
@click.option("--players", default=256, type=click.Choice([2**power for power in range(1, 9)]))
@click.option("--wait", default=1, type=click.IntRange(1, 3600), help="Seconds before the start.")
@click.pass_obj
def knockout(database: str | None, players: int, wait: int) -> None:
    """Times the boards of a 256-player knockout's first round."""
    uvloop.run(scenarios.knockout(Samedeal(database), players, wait))


@main.command()
@click.pass_obj
def rush(database: str | None) -> None:
    """5,000 players start the daily within 10 s."""
    uvloop.run(scenarios.rush(Samedeal(database)))


@main.command()
@click.option("--minutes", default=20, type=click.IntRange(1, 120))
@click.pass_obj
def soak(database: str | None, minutes: int) -> None:
    """Races start and end, while memory, rooms and tasks are watched."""
    uvloop.run(scenarios.soak(Samedeal(database, metrics=True), minutes))


@main.command()
@click.option("--redis", metavar="URL", required=True)
@click.pass_obj
def relay(database: str | None, redis: str) -> None:
    """Measures a local and a relayed move in a cluster. It needs --database."""
    uvloop.run(scenarios.relay(Samedeal(database, redis), Samedeal(database, redis)))


@main.command()
@click.option("--results", type=click.IntRange(10_000, 10**7), help="[default: 10000 and 1000000]")
@click.option("--only", metavar="REGEX", default="", help="Picks rows, as in '^page|export'.")
@click.option("--seed", type=int, help="Repeats the inputs of an earlier run.")
@click.option(
    "--sites",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_cache_path("samedeal-bench"),
    help="The folder that keeps the filled SQLite files between runs.",
)
@click.pass_obj
def survey(
    database: str | None, results: int | None, only: str, seed: int | None, sites: Path
) -> None:
    """Times every feature through each interface, and prints the slowest first.

    With --database there is one site, of a million results by default.
    """
    seed = random.randrange(10_000) if seed is None else seed
    for size in [results] if results else [10**6] if database else [10_000, 10**6]:
        uvloop.run(run_survey(database, size, only, seed, sites))


main()
