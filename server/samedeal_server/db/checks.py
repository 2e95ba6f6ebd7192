"""Checks a database at start-up, and reports each fault as one line with its remedy.

Every command runs one of the four public functions before it takes a lock or writes anything. Each
first checks that the database can be reached, then whose tables it holds, and last the user's
rights.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Final

from sqlalchemy import Connection, exc, inspect, text

from samedeal_server.common.urls import ESCAPES
from samedeal_server.db.database import Database, DatabaseUnavailable, StorageError, cause
from samedeal_server.db.schema import (
    VERSION_TABLE,
    current_revision,
    is_ours,
    latest_revision,
    refuse_if_newer,
)
from samedeal_server.db.sqlite_file import SQLiteFile
from samedeal_server.db.tables import metadata

MIN_SQLITE: Final = (3, 35)  # This is the first version with RETURNING.
JSON_PROBE: Final = "SELECT value FROM json_each('[]')"  # A build before 3.38 may lack this.
MIN_POSTGRESQL: Final = 13  # This is the first with the schema's autovacuum settings.

_TABLE_NAMES: Final = frozenset({*metadata.tables, VERSION_TABLE})
_NAMES: Final = {"names": sorted(metadata.tables)}
_MISSING_SEQUENCE_GRANT: Final = text(
    "SELECT 'GRANT USAGE ON ALL SEQUENCES IN SCHEMA ' || relnamespace::regnamespace || ' TO ' "
    "|| quote_ident(current_user) FROM pg_class WHERE pg_table_is_visible(oid) "
    "AND regexp_replace(relname, '_id_seq$', '') = ANY(:names) "
    "AND CASE relkind WHEN 'S' THEN NOT has_sequence_privilege(oid, 'USAGE, UPDATE') END"
)
_SESSION_MODE: Final = "set the pooler's pool_mode to session, or connect to PostgreSQL itself"
# libpq gives no code for a connection that fails, so these go by its text. The first match counts.
_REMEDIES: Final = {
    r'database ".*" does not exist': "make it with CREATE DATABASE, or correct the URL",
    r'role ".*" does not exist': "make it with CREATE ROLE, or correct the URL",
    r"not permitted to log in": "allow that with ALTER ROLE ... LOGIN",
    r"no password supplied": "put it in the URL, as in postgresql://USER:PASSWORD@HOST/NAME",
    r"(password|SASL) authentication failed": f"check the role and its password; {ESCAPES}",
    r"pg_hba\.conf|authentication failed": "let this role and host in with a line in pg_hba.conf",
    r"permission denied for database": "give the role GRANT CONNECT ON DATABASE",
    r"too many|connection slots": "allow each server 8 connections",
    r"read-only standby": "connect to the primary",
    r"read-only": "turn default_transaction_read_only off for this role and database",
    r"pooling mode": _SESSION_MODE,
    r"starting up|shutting down|recovery|not yet accepting": "try again when PostgreSQL is up",
    r"resolve|translate host|refused|timeout|timed out|No such file|unreachable|server closed"
    r"|invalid response|expected authentication": "check the host and port, and that it is running",
    r"not a database": "name a SQLite file that Samedeal made, or a new one",
    r"malformed": "move it and its -wal file aside, and restore a backup",
    r"is locked": "close the program that has it open",
    r"readonly|unable to open": "let this user write the file and its folder",
    r"disk is full|disk I/O": "make room on its disk",
    r"permission denied for": "connect as the role that owns the tables",
    r"": "check the URL",
}


def check_readable(database: Database) -> None:
    """Checks the source of a backup or a copy, which may have any schema up to the latest."""
    with _connected(database, writes=False, creates=False) as connection:
        _require_ours(connection, database)


def check_current(database: Database, *, writes: bool) -> None:
    """Requires the latest schema. It never migrates, since an older server may be running."""
    with _connected(database, writes=writes, creates=False) as connection:
        revision = _require_ours(connection, database)
        if revision != latest_revision():
            raise StorageError(
                f"the database {database} has schema {revision}, from an older Samedeal; "
                "restart the server with this release first, which upgrades it"
            )
        _require_tables(connection, database, writes=writes)


def check_servable(database: Database) -> None:
    """Checks a server's database, which may be new or have an older schema."""
    file = database.file
    # Docker or systemd restarts a server that has lost its file, which must not start empty.
    if file and not os.access(file.path, os.F_OK) and (rescued := file.last_rescue()):
        raise StorageError(
            f"the database {database} is gone, and its data was saved in {rescued}; "
            "`restore` that, or move it away to start with an empty database"
        )
    with _connected(database, writes=True, creates=True) as connection:
        if is_ours(connection) and _require_ours(connection, database) == latest_revision():
            _require_tables(connection, database, writes=True)
        else:
            _require_own_schema(connection, database)


def check_replaceable(database: Database) -> None:
    """Checks the target of a restore or a copy, which may have any schema, even a later one."""
    with _connected(database, writes=True, creates=True) as connection:
        _require_own_schema(connection, database)


@contextmanager
def _connected(database: Database, *, writes: bool, creates: bool) -> Iterator[Connection]:
    if database.file:
        _check_sqlite()
        _check_files(database, database.file, writes=writes, creates=creates)
    # These connections change no setting, which a pooler would pass on to its other clients.
    with closing(Database(database.url)) as probe:
        try:
            if not probe.is_sqlite and _shares_sessions(probe):
                raise _unusable(
                    probe, f"it is behind a pooler in transaction mode; {_SESSION_MODE}"
                )
            with probe.transaction(writes=False) as connection:
                if not probe.is_sqlite:
                    _check_postgresql(connection, probe, writes=writes)
                yield connection
        except DatabaseUnavailable as error:
            remedy = next(fix for regex, fix in _REMEDIES.items() if re.search(regex, str(error)))
            raise DatabaseUnavailable(f"{str(error).rstrip('.')}; {remedy}") from None
        except exc.ProgrammingError as error:
            # An option that libpq does not know may be what follows an & in a password.
            has_password = any("password" in option for option in database.url.query)
            fault = f"an option is wrong; {ESCAPES}" if has_password else cause(error)
            raise _unusable(database, fault) from None


def _unusable(database: Database, fault: str) -> StorageError:
    return StorageError(f"cannot use the database {database}: {fault}")


def _check_sqlite() -> None:
    remedy = "use a newer Python or system, or the image"
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise StorageError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Samedeal needs "
            f"{MIN_SQLITE[0]}.{MIN_SQLITE[1]} or later; {remedy}"
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute(JSON_PROBE)
        except sqlite3.OperationalError:
            raise StorageError(f"this Python's SQLite has no JSON functions; {remedy}") from None


def _check_files(database: Database, file: SQLiteFile, *, writes: bool, creates: bool) -> None:
    folder = file.companion("").parent
    if not os.access(folder, os.F_OK):
        raise _unusable(
            database, f"this user finds no folder {folder}; make it, or correct the URL"
        )
    if not os.access(folder, os.X_OK | os.W_OK * writes):
        raise _unusable(database, f"this user may not write in {folder}; change its owner or mode")
    if not creates and not file.path.exists():
        raise StorageError(f"the database {database} does not exist; name yours with --database")
    if file.path.is_dir():
        raise _unusable(database, "it is a folder; name a file in it")
    for path in map(file.companion, ("", "-wal", "-shm", ".lock") if creates else ("",)):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK * writes):
            verb = "write" if writes else "read"
            raise _unusable(database, f"this user may not {verb} {path}; change its owner or mode")


def _check_postgresql(connection: Connection, database: Database, *, writes: bool) -> None:
    version, encoding, is_standby, is_read_only = connection.exec_driver_sql(
        "SELECT current_setting('server_version_num')::int / 10000, getdatabaseencoding(), "
        "pg_is_in_recovery(), current_setting('transaction_read_only')::boolean"
    ).one()
    if version < MIN_POSTGRESQL:
        raise _unusable(database, f"PostgreSQL {version} is too old; use {MIN_POSTGRESQL} or later")
    if not writes:
        return
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise _unusable(
            database,
            f"its encoding, {encoding}, cannot hold every name; make one with CREATE DATABASE ... "
            "TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C', and `copy` any data into it",
        )
    if is_standby or is_read_only:
        # A node that is joining its cluster again waits this out, as a failover may be under way.
        raise DatabaseUnavailable(
            f"cannot use the database {database}: it is "
            + ("a read-only standby" if is_standby else "read-only")
        )


def _shares_sessions(database: Database) -> bool:
    """Says whether a pooler gives out PostgreSQL's sessions by the transaction.

    One that reuses the latest session shows both connections the same one. One that takes its
    sessions in turn shows a connection two.
    """
    connect = database.engine.connect
    with database.translating_errors(), connect() as first, connect() as second:
        sessions: dict[Connection, set[int]] = {first: set(), second: set()}
        for connection in (first, first, second, second) * 2:
            sessions[connection].add(connection.scalar(text("SELECT pg_backend_pid()")))
            connection.rollback()
    return sessions[first] == sessions[second] or any(len(own) > 1 for own in sessions.values())


def _require_ours(connection: Connection, database: Database) -> str:
    """Requires a readable Samedeal database that is not too new, and returns its revision."""
    if not database.is_sqlite and is_ours(connection):
        _require_of_tables(connection, database, "has_table_privilege(oid, 'SELECT')")
    revision = current_revision(connection) if is_ours(connection) else None
    if revision is None:
        raise StorageError(f"the database {database} is not Samedeal's; check the URL")
    refuse_if_newer(connection, database)
    return revision


def _require_tables(connection: Connection, database: Database, *, writes: bool) -> None:
    if missing := _TABLE_NAMES - {*inspect(connection).get_table_names()}:
        raise _unusable(database, f"its table {min(missing)} is missing; restore a backup")
    if writes and not database.is_sqlite:
        rights = ("INSERT", "UPDATE", "DELETE")
        allowed = " AND ".join(f"has_table_privilege(oid, '{right}')" for right in rights)
        _require_of_tables(connection, database, allowed)
        if grant := connection.scalar(_MISSING_SEQUENCE_GRANT, _NAMES):
            raise _unusable(database, f"the role may not number new rows; run {grant}")


def _require_own_schema(connection: Connection, database: Database) -> None:
    """Requires that tables can be made, changed and dropped without harm to another program."""
    found = {*inspect(connection).get_table_names()}
    # Programs may share a PostgreSQL database, but a SQLite file with other tables is a wrong file.
    if not is_ours(connection) and (found if database.is_sqlite else found & _TABLE_NAMES):
        raise StorageError(f"{database} holds another program's tables; choose an empty one")
    if database.is_sqlite:
        return
    role, schema, may_create = connection.exec_driver_sql(
        "SELECT quote_ident(current_user), quote_ident(current_schema()), "
        "has_schema_privilege(current_schema(), 'CREATE')"
    ).one()
    if not may_create:
        raise _unusable(
            database,
            f"the role {role} may not create tables; as the database's owner, connect to it and "
            f"run GRANT ALL ON SCHEMA {schema or 'public'} TO {role}",
        )
    _require_of_tables(connection, database, "pg_has_role(relowner, 'USAGE')")


def _require_of_tables(connection: Connection, database: Database, condition: str) -> None:
    query = text(
        "SELECT relname, relowner::regrole::text, quote_ident(current_user) FROM pg_class "
        "WHERE relkind = 'r' AND relname = ANY(:names) AND pg_table_is_visible(oid) "
        f"AND NOT ({condition}) ORDER BY relname"
    )
    if row := connection.execute(query, _NAMES).first():
        table, owner, role = row
        raise _unusable(
            database,
            f"its tables belong to the role {owner}; connect as {owner}, or run "
            f"ALTER TABLE {table} OWNER TO {role}, and the same for each other table",
        )
