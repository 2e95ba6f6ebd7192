"""Transactions on SQLite or PostgreSQL, run in threads so that the event loop never waits.

A query is a plain function that takes a `Connection` first. All writes go through one thread:
SQLite has one writer anyway, and threads that wait for its lock would sleep in its busy handler.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Concatenate, Final, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection

from samedeal_server.common.urls import AmbiguousURL, escape_password
from samedeal_server.db.batcher import QueryBatcher
from samedeal_server.db.prepared import execute_on_driver
from samedeal_server.db.sqlite_file import SQLiteFile

P = ParamSpec("P")
T = TypeVar("T")

_READERS: Final = 4
_CONFLICT_RETRIES: Final = 3
_INSUFFICIENT_PRIVILEGE: Final = "42501"
_POSTGRESQL_OPTIONS: Final = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}


class StorageError(Exception):
    """A failure whose text is for the operator, and holds no password or stored value."""


class DatabaseUnavailable(StorageError):
    """The database is away, full or read-only. The same request may succeed later."""


class Fenced(StorageError):
    """This node has lost its lease, and may write no more."""

    def __init__(self) -> None:
        super().__init__("another server has taken over this one's races")


def parse_url(written: str) -> URL:
    written = written.strip()
    scheme = written.lower().partition(":")[0].partition("+")[0]
    try:
        if scheme in ("postgres", "postgresql"):
            url = make_url(escape_password(written)).set(drivername="postgresql+psycopg")
            if url.port is None or 0 < url.port < 2**16:
                return url
        elif scheme == "sqlite":
            url = make_url(written).set(drivername="sqlite")
            is_only_a_file = url == URL.create("sqlite", database=url.database)
            if is_only_a_file and url.database not in (None, "", ":memory:"):
                return url
    except AmbiguousURL as error:
        raise StorageError(str(error)) from None
    except (exc.ArgumentError, ValueError):
        pass  # Their text may quote a password.
    raise StorageError(
        "the database URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST:PORT/NAME"
    )


def without_credentials(url: URL) -> str:
    return str(URL.create(url.get_backend_name(), None, None, url.host, url.port, url.database))


class _KeptConnection:
    """Stays out of the pool, since taking it from there costs a third of a small transaction."""

    def __init__(self, engine: Engine, **options: Any) -> None:
        self._engine, self._options = engine, options
        self._connection: Connection | None = None

    @property
    def is_held(self) -> bool:
        return self._connection is not None

    def hold(self) -> Connection:
        if self._connection is None:
            self._connection = self._engine.connect()
            self._connection.execution_options(**self._options)
        return self._connection

    def release(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


class Database:
    def __init__(self, url: str | URL, *, shared: bool = False) -> None:
        """Sets up the engine and its threads. A node of a cluster passes `shared`."""
        self.url = parse_url(url) if isinstance(url, str) else url
        self.is_sqlite = self.url.drivername == "sqlite"
        self.file = SQLiteFile(str(self.url.database)) if self.is_sqlite else None
        self.engine = _sqlite_engine(self.file) if self.file else _postgresql_engine(self.url)
        if shared:
            event.listen(self.engine, "connect", _limit_idle_transactions)
        self._readers = ThreadPoolExecutor(_READERS, "reader")
        self._writer = ThreadPoolExecutor(1, "writer")
        self._quick_reader = ThreadPoolExecutor(1, "quick-reader")
        self._writers_connection = _KeptConnection(self.engine)
        # Each statement sees the latest rows on PostgreSQL anyway, so BEGIN would gain nothing.
        options = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._quick_connection = _KeptConnection(self.engine, **options)
        # Callers queue here rather than in the executors, where they could not be cancelled.
        self._read_slots = asyncio.Semaphore(_READERS)
        self._write_lock = asyncio.Lock()
        self.quick_read = QueryBatcher(self._read_batch, DatabaseUnavailable)
        """Runs small reads in batches, as `quick_write` does small writes. It holds no snapshot."""
        self.quick_write = QueryBatcher(self.write, DatabaseUnavailable)

    def __str__(self) -> str:
        return without_credentials(self.url)

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        """Opens a transaction in the calling thread. Commands with no event loop use this."""
        with (
            self.translating_errors(),
            self.engine.connect() as connection,
            self._begun(connection, writes=writes),
        ):
            yield connection

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, sqlite3.OperationalError) as error:
            if _is_the_querys_fault(error):
                raise
            raise DatabaseUnavailable(f"cannot use the database {self}: {cause(error)}") from None

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        async with self._read_slots:
            return await asyncio.wrap_future(
                self._readers.submit(self._read, lambda c: query(c, *args, **kwargs))
            )

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        async with self._write_lock:
            return await self.write_next(lambda c: query(c, *args, **kwargs))

    async def write_next(self, query: Callable[[Connection], T]) -> T:
        """Runs a write ahead of those that are waiting, as the journal's commits must."""
        return await asyncio.wrap_future(self._writer.submit(self._write, query))

    def close(self) -> None:
        self._readers.shutdown()
        self._quick_reader.shutdown()
        self._writer.shutdown()
        self._quick_connection.release()
        self._writers_connection.release()
        self.engine.dispose()
        if self.file:
            self.file.close()

    async def _read_batch(self, query: Callable[[Connection], T]) -> T:
        if self.is_sqlite:  # It waits for no lock, and a thread would cost more than the query.
            return self._read_quickly(query)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._quick_reader, self._read_quickly, query)

    def _read_quickly(self, query: Callable[[Connection], T]) -> T:
        if self._quick_connection.is_held:
            with suppress(DatabaseUnavailable):  # PostgreSQL may have restarted since its last use.
                return self._run_on(self._quick_connection, query, writes=False)
        return self._run_on(self._quick_connection, query, writes=False)

    def _read(self, query: Callable[[Connection], T]) -> T:
        with self.transaction(writes=False) as connection:
            return query(connection)

    def _write(self, query: Callable[[Connection], T]) -> T:
        # Two processes may both find a row missing and insert it. The loser's next try finds it.
        for _ in range(_CONFLICT_RETRIES):
            with suppress(exc.IntegrityError):
                return self._run_on(self._writers_connection, query, writes=True)
        return self._run_on(self._writers_connection, query, writes=True)

    def _run_on(
        self, kept: _KeptConnection, query: Callable[[Connection], T], *, writes: bool
    ) -> T:
        with self.translating_errors():
            try:
                connection = kept.hold()
                with self._begun(connection, writes=writes):
                    return query(connection)
            except BaseException:
                kept.release()  # The pool resets it, whatever state it was left in.
                raise

    @contextmanager
    def _begun(self, connection: Connection, *, writes: bool) -> Iterator[None]:
        with connection.begin():
            if self.is_sqlite:
                # A deferred transaction that reads and then writes fails at once when locked.
                execute_on_driver(connection, "BEGIN IMMEDIATE" if writes else "BEGIN")
            yield
            check_not_aborted(connection)
        if writes and self.file:
            self.file.check_in_place()


def check_not_aborted(connection: Connection) -> None:
    """Raises if a query has swallowed an error, after which PostgreSQL's COMMIT stores nothing."""
    if connection.dialect.name == "postgresql":
        driver: Any = connection.connection.driver_connection
        if driver.info.transaction_status.name == "INERROR":
            raise RuntimeError("an error in SQL was caught, and has aborted the transaction")


def cause(error: Exception) -> str:
    """Returns the driver's first line, which has no statement or stored value."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _is_the_querys_fault(error: Exception) -> bool:
    if isinstance(error, exc.ProgrammingError):
        return getattr(error.orig, "sqlstate", None) != _INSUFFICIENT_PRIVILEGE
    # SQLite gives this code to bad SQL, such as a missing column, and others to an outage.
    if getattr(getattr(error, "orig", None), "sqlite_errorname", None) == "SQLITE_ERROR":
        return True
    return isinstance(error, exc.IntegrityError | exc.DataError)


def _sqlite_engine(file: SQLiteFile) -> Engine:
    url = URL.create("sqlite", database=str(file.path))
    return create_engine(url, creator=file.connect, hide_parameters=True, pool_size=_READERS + 2)


def _postgresql_engine(url: URL) -> Engine:
    options = {name: value for name, value in _POSTGRESQL_OPTIONS.items() if name not in url.query}
    try:
        return create_engine(
            url,
            hide_parameters=True,
            pool_size=_READERS + 2,
            # Otherwise a database made under the C locale (SQL_ASCII) gives bytes for text.
            connect_args={**options, "client_encoding": "utf8"},
        )
    except ImportError:
        raise StorageError(
            "PostgreSQL's client library, libpq, is missing; install it, or use SQLite"
        ) from None
    except exc.ArgumentError:
        raise StorageError("the hosts and ports in the database URL's options are wrong") from None


def _limit_idle_transactions(connection: DBAPIConnection, _: object) -> None:
    """Ends idle transactions, so that a frozen node cannot keep its locks past its lease."""
    connection.cursor().execute("SET idle_in_transaction_session_timeout = '4s'")
    connection.commit()
