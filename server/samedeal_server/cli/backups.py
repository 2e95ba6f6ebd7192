"""The commands `backup`, `restore` and `copy`."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click

from samedeal_server.cli_options import chosen_database, database_option
from samedeal_server.db.backups import restore_backup, write_backup
from samedeal_server.db.checks import check_readable, check_replaceable
from samedeal_server.db.copying import copy_database
from samedeal_server.db.database import Database
from samedeal_server.db.server_lock import AlreadyServed, take_server_lock
from samedeal_server.db.sqlite_file import move_durably

_REPORT_SECONDS: Final = 2


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
@database_option
def backup(file: Path, replace: bool, database: str | None) -> None:
    """Save the database in FILE, or to standard output for -.

    The server may be running.
    """
    is_piped = str(file) == "-"
    if is_piped and sys.stdout.isatty():
        raise click.ClickException("a terminal would garble the backup; with Docker, leave out -t")
    if not is_piped and file.exists() and not replace:
        raise click.ClickException(f"{file} exists; add --replace to overwrite it")
    if not file.parent.is_dir():
        raise click.ClickException(f"there is no folder {file.parent}")
    if not is_piped and not os.access(file.parent, os.W_OK):
        raise click.ClickException(f"this user may not write in {file.parent}; choose another")
    with chosen_database(database) as source, _scratch(None if is_piped else file.parent) as made:
        if source.file and file.resolve() in map(source.file.companion, ("", "-wal", "-shm")):
            raise click.ClickException(f"{file} is the database itself")
        check_readable(source)
        rows = write_backup(source, made, Reporter())
        if is_piped:
            with made.open("rb") as content:
                shutil.copyfileobj(content, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            move_durably(made, file)
    click.echo(f"Saved {rows:,} rows of {source}", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--replace", is_flag=True, help="Overwrite what the database holds.")
@database_option
def restore(file: str, replace: bool, database: str | None) -> None:
    """Fill the database from the backup FILE, or from standard input for -.

    Stop the server first. Deals that nobody had been shown are discarded.
    """
    if Path(f"{file}-wal").exists():
        raise click.ClickException(f"{file} is a database in use, not a backup; use `copy`")
    with (
        click.open_file(file, "rb") as content,
        chosen_database(database) as target,
        _unserved(target),
        _scratch(None) as scratch,
    ):
        rows = restore_backup(content, target, scratch, Reporter(), replace=replace)
    click.echo(f"Restored {rows:,} rows to {target}", err=True)


@click.command()
@click.argument("source_url", metavar="SOURCE")
@click.argument("target_url", metavar="TARGET")
@click.option("--replace", is_flag=True, help="Overwrite what TARGET holds.")
def copy(source_url: str, target_url: str, replace: bool) -> None:
    """Copy the database at the URL SOURCE to the one at TARGET.

    Each may be SQLite or PostgreSQL. A server may be running on SOURCE, but what is played there
    after the copy has begun is left behind.
    """
    with closing(Database(source_url)) as source, closing(Database(target_url)) as target:
        if source.url == target.url:
            raise click.ClickException("SOURCE and TARGET are the same database")
        check_readable(source)
        with _unserved(target):
            rows = copy_database(source, target, Reporter(), replace=replace)
    click.echo(f"Copied {rows:,} rows from {source} to {target}", err=True)


class Reporter:
    """Prints progress as lines, not a bar, since these commands mostly run without a terminal."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._reported_at = now()

    def __call__(self, done: int, total: int) -> None:
        if self._now() - self._reported_at >= _REPORT_SECONDS:
            self._reported_at = self._now()
            click.echo(f"{done / total:4.0%}  {done:,} of {total:,} rows", err=True)


@contextmanager
def _unserved(database: Database) -> Iterator[None]:
    check_replaceable(database)
    try:
        lock = take_server_lock(database)
    except AlreadyServed:
        raise click.ClickException(f"a server is using {database}; stop it first") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _scratch(beside: Path | None) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".samedeal-", dir=beside) as folder:
        yield Path(folder, "backup.db")
