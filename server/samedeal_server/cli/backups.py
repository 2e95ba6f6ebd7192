"""The commands `backup`, `restore` and `copy`."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click

from samedeal_server.cli_options import chosen_database, database_option
from samedeal_server.common.clock import Clock
from samedeal_server.db.backups import restore_backup, write_backup
from samedeal_server.db.checks import check_current, check_readable, check_replaceable
from samedeal_server.db.copying import copy_database
from samedeal_server.db.database import Database
from samedeal_server.db.disk import MEGABYTE
from samedeal_server.db.server_lock import AlreadyServed, take_server_lock
from samedeal_server.db.sqlite_file import move_durably
from samedeal_server.features.backups.folder import add_backup, backups_in, job_for
from samedeal_server.features.backups.queries import begin_state, record_success
from samedeal_server.features.backups.rules import newest_of_each_database
from samedeal_server.settings import Settings, read_settings

_REPORT_SECONDS: Final = 2
_CLOCK_TOLERANCE: Final = timedelta(minutes=5)


@click.command()
@click.argument(
    "file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
@database_option
def backup(file: Path | None, replace: bool, database: str | None) -> None:
    """Save the database in FILE, or to standard output for -.

    The server may be running. Without FILE, this adds one to the automatic backups.
    """
    if file is None:
        _add_to_backup_folder(read_settings(os.environ, database=database))
        return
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
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@click.option("--replace", is_flag=True, help="Overwrite what the database holds.")
@database_option
def restore(file: str | None, replace: bool, database: str | None) -> None:
    """Fill the database from the backup FILE, or from standard input for -.

    Without FILE, the newest automatic backup is used. Stop the server first. Deals that nobody
    had been shown are discarded.
    """
    if file is None:
        file = str(_newest_backup(read_settings(os.environ, database=database)))
        click.echo(f"Restoring {file}", err=True)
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


def _add_to_backup_folder(settings: Settings) -> None:
    folder, now = _backup_folder(settings), Clock().now()
    with closing(Database(settings.database)) as database:
        check_current(database, writes=True)
        with database.transaction(writes=True) as connection:
            job = job_for(settings, folder, begin_state(connection, now), now)
        size = add_backup(job, Reporter())
        with database.transaction(writes=True) as connection:
            record_success(connection, job.name.made_at, size)
    click.echo(f"Saved {folder / str(job.name)}", err=True)


def _newest_backup(settings: Settings) -> Path:
    folder = _backup_folder(settings)
    backups = backups_in(folder)
    newest = [folder / str(name) for name in newest_of_each_database(backups)]
    if not newest:
        raise click.ClickException(f"this user finds no automatic backup in {folder}; name a FILE")
    if len(newest) > 1:
        # After a loss, the newest of all is of the database that was started in the meantime.
        sizes = "".join(f"\n  {path}  {path.stat().st_size / MEGABYTE:,.1f} MB" for path in newest)
        raise click.ClickException(
            f"there are backups of {len(newest)} databases, as when a site has lost its data and "
            f"started afresh; name one. These are the newest of each, earliest first:{sizes}"
        )
    if backups[-1].made_at > Clock().now() + _CLOCK_TOLERANCE:
        raise click.ClickException(
            f"{newest[0]} is dated in the future, so it may not be the newest; name a FILE"
        )
    return newest[0]


def _backup_folder(settings: Settings) -> Path:
    if (folder := settings.backup_path()) is None:
        raise click.UsageError(
            "name a FILE, since automatic backups are off; SAMEDEAL_BACKUP_FOLDER turns them on"
        )
    return folder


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
