"""Prepares a database for a server: checks, locks and upgrades it, and watches its file."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager

from sqlalchemy import Connection, exc, update

from samedeal_server.common.clock import Clock
from samedeal_server.db.checks import check_servable
from samedeal_server.db.database import Database, StorageError, cause
from samedeal_server.db.schema import latest_revision, migrate, refuse_if_newer
from samedeal_server.db.server_lock import ServerLock, exclude_servers, take_server_lock
from samedeal_server.db.sqlite_file import SQLiteFile
from samedeal_server.db.tables.nodes import nodes

logger = logging.getLogger(__name__)


@asynccontextmanager
async def locked_and_upgraded(database: Database, *, shared: bool) -> AsyncIterator[ServerLock]:
    """Checks and upgrades the database, and holds the server lock while the body runs."""
    await asyncio.to_thread(check_servable, database)
    file = database.file
    if not file:
        # An upgrade needs the lock to itself, so it comes before the nodes share the lock.
        await asyncio.to_thread(_upgrade_postgresql, database)
    lock = await asyncio.to_thread(take_server_lock, database, shared=shared)
    try:
        if file:
            await asyncio.to_thread(_upgrade_sqlite, database, file)
            file.watch()
        else:
            # A later release may have upgraded it just before the lock was taken.
            await database.read(refuse_if_newer, database)
        yield lock
    finally:
        lock.release()
        if file and file.loss:
            raise StorageError(f"stopped, since {file.loss} while in use; {_rescue(file)}")


async def stop_if_file_lost(database: Database, clock: Clock) -> None:
    """Raises once a commit has found the file gone. Writes have failed since, as in an outage."""
    while database.file:
        if database.file.loss:
            raise StorageError(database.file.loss)
        await clock.sleep(0.25)


def _rescue(file: SQLiteFile) -> str:
    try:
        return f"its data is saved in {file.rescue()}, which `restore` reads"
    except (sqlite3.Error, OSError) as error:
        return f"its data could not be saved ({error}), so restore a backup"


def _upgrade_sqlite(database: Database, file: SQLiteFile) -> None:
    def back_up(_: Connection, revision: str) -> None:
        try:
            backup = file.back_up(f"schema-{revision}")
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"did not upgrade {database}, since the backup failed: {error}; "
                f"make room for a copy of it in {file.companion('').parent}"
            ) from None
        # The database is as it was, and a server that is restarted for ever would fill the disk.
        on_failure.callback(backup.unlink)
        logger.warning("upgrading to schema %s; a backup is in %s", latest_revision(), backup)

    with ExitStack() as on_failure:
        _migrate(database, back_up)
        on_failure.pop_all()


def _upgrade_postgresql(database: Database) -> None:
    def exclude_older_servers(connection: Connection, revision: str) -> None:
        if not exclude_servers(connection):
            raise StorageError(
                f"an older Samedeal is using {database}, whose schema {revision} this one must "
                "upgrade; stop every older server or node first"
            )
        # A node that is frozen or cut off has lost its lock, and must not commit when it wakes.
        connection.execute(update(nodes).values(epoch=nodes.c.epoch + 1))
        logger.warning("upgrading from schema %s to %s", revision, latest_revision())

    _migrate(database, exclude_older_servers)


def _migrate(database: Database, prepare: Callable[[Connection, str], None]) -> None:
    try:
        migrate(database, prepare)
    except exc.DBAPIError as error:
        raise StorageError(
            f"cannot upgrade {database}, which is unchanged: {cause(error)}"
        ) from None
