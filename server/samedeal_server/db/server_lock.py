"""The lock that allows a database only one server, or one cluster.

It is a file lock for SQLite, and an advisory lock for PostgreSQL. Either is freed when its process
dies.
"""

import time
from contextlib import suppress
from typing import Final

import filelock
from sqlalchemy import Connection, exc, text

from samedeal_server.db.database import Database, DatabaseUnavailable, StorageError
from samedeal_server.db.sqlite_file import SQLiteFile

_ADVISORY_KEY: Final = int.from_bytes(b"samedeal", "big")
_WAIT_SECONDS: Final = 2  # A server that was just killed may hold the lock a moment longer.


class AlreadyServed(StorageError):
    def __init__(self, database: Database) -> None:
        super().__init__(
            f"another Samedeal server is using {database}; stop it first, give this one its own "
            "--database, or set SAMEDEAL_REDIS on all of them to run a cluster"
        )


class _FileLock:
    def __init__(self, database: Database, file: SQLiteFile) -> None:
        self._lock = filelock.FileLock(file.companion(".lock"), thread_local=False)
        try:
            self._lock.acquire(timeout=_WAIT_SECONDS)
        except filelock.Timeout:
            raise AlreadyServed(database) from None
        except OSError as error:
            raise StorageError(f"cannot use the database {database}: {error.strerror}") from None

    def keep(self) -> None:
        """Does nothing, since a file lock cannot be lost."""

    def release(self) -> None:
        self._lock.release()


class _AdvisoryLock:
    def __init__(self, database: Database, *, shared: bool) -> None:
        self._database = database
        self._function = "pg_advisory_lock_shared" if shared else "pg_advisory_lock"
        self._connection = self._acquire()

    def keep(self) -> None:
        """Takes the lock again after PostgreSQL has restarted.

        If another server gets in first, it fences this one, which stops at its next commit.
        """
        try:
            with self._database.translating_errors():
                self._connection.execute(text("SELECT 1"))
                self._connection.commit()
        except (DatabaseUnavailable, exc.ResourceClosedError):
            self.release()
            with suppress(AlreadyServed):
                self._connection = self._acquire()

    def release(self) -> None:
        self._connection.close()

    def _acquire(self) -> Connection:
        with self._database.translating_errors():
            connection = self._database.engine.connect()
            connection.detach()  # Closing it must end the session, which holds the lock.
            # Without keepalives, the lock would outlive by hours a host that lost its power.
            connection.execute(text("SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2"))
            connection.execute(text(f"SET lock_timeout = '{_WAIT_SECONDS}s'"))
            try:
                connection.execute(text(f"SELECT {self._function}({_ADVISORY_KEY})"))
            except exc.OperationalError as error:
                connection.close()
                if error.connection_invalidated:
                    raise
                raise AlreadyServed(self._database) from None
            connection.commit()
        return connection


ServerLock = _FileLock | _AdvisoryLock


def take_server_lock(database: Database, *, shared: bool = False) -> ServerLock:
    """Takes the lock, or raises `AlreadyServed`. The nodes of a cluster take it `shared`."""
    if database.file:
        return _FileLock(database, database.file)
    return _AdvisoryLock(database, shared=shared)


def exclude_servers(connection: Connection) -> bool:
    """Takes PostgreSQL's server lock for this transaction. Returns False if a server has it."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while not connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_ADVISORY_KEY})")):
        if time.monotonic() > deadline:
            return False
        time.sleep(_WAIT_SECONDS / 20)
    return True
