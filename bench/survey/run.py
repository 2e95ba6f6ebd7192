"""Runs the survey on a copy of a made-up site, since its rows change and delete things."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click

from bench.load.servers import Samedeal
from bench.past_year import filled
from bench.survey import pages, programs, routes, sockets
from bench.survey.stopwatch import Timing
from bench.survey.visit import Visit
from samedeal_server.db.database import Database

_LARGE: Final = 100_000


async def run_survey(url: str | None, results: int, only: str, seed: int, sites: Path) -> None:
    with TemporaryDirectory() as name, site_copy(url, results, sites, Path(name)) as site:
        server = Samedeal(site)
        server.environment["SAMEDEAL_COUNTDOWN"] = "0"
        visit = Visit(server, only, seed)
        try:
            await _time_everything(visit, Path(name), is_small=results < _LARGE)
        finally:
            click.echo(f"\n{results:,} results on {'PostgreSQL' if url else 'SQLite'}, seed {seed}")
            visit.watch.print()
    if visit.untimed and not only:
        raise click.ClickException(f"the survey has no row for: {', '.join(sorted(visit.untimed))}")


async def _time_everything(visit: Visit, folder: Path, *, is_small: bool) -> None:
    began = time.perf_counter()
    async with visit.server.running():
        start = Timing(time.perf_counter() - began, visit.server.cpu_seconds())
        visit.watch.rows["command samedeal-server serve, until it answers"].append(start)
        await visit.ask(routes.BEFORE_PLAY)
        await sockets.play(visit)
        await visit.ask([*routes.AFTER_PLAY, *routes.READS])
        await programs.call_library(visit)
        await pages.open_pages(visit)
        await visit.ask(routes.ENDINGS)
        await programs.run_commands(visit, folder, is_small=is_small)
        await visit.ask(routes.LAST)


@contextmanager
def site_copy(url: str | None, results: int, sites: Path, folder: Path) -> Iterator[str]:
    """Yields the URL of a copy of the filled database."""
    today = datetime.now(UTC).date()
    if not url:
        if results < _LARGE:  # A small site is filled in seconds, so it is not kept.
            sites = folder / "sites"
        file = sites / f"{today}-{results}.db"
        sites.mkdir(parents=True, exist_ok=True)
        for stale in set(sites.glob(f"????-??-??-{results}.db")) - {file}:
            stale.unlink()
        filled(f"sqlite:///{file}", results)
        yield f"sqlite:///{shutil.copy(file, folder)}"
        return
    if filled(url, results) != today:
        raise click.ClickException("the database was filled on another day; give an empty one")
    with closing(Database(url)) as database:
        name = database.url.database
        with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as admin:
            admin.exec_driver_sql(f'CREATE DATABASE "{name}_survey" TEMPLATE "{name}"')
            try:
                copy = database.url.set(drivername="postgresql", database=f"{name}_survey")
                yield copy.render_as_string(hide_password=False)
            finally:
                admin.exec_driver_sql(f'DROP DATABASE "{name}_survey" WITH (FORCE)')
