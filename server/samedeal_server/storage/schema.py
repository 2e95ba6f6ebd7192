"""Bringing a database to the schema that this program expects."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from samedeal_server.storage.database import Database, StorageError


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(files("samedeal_server.migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def migrate(database: Database, revision: str = "head") -> None:
    """All or nothing. A database from a later release is refused before anything is written."""
    with changing_schema(database) as connection:
        refuse_if_newer(connection, database)
        command.upgrade(alembic_config(connection), revision)


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    """One transaction, in which tables may be made and dropped."""
    with database.translating_errors(), database.engine.connect() as connection:
        # Closing it for good keeps a connection without foreign keys out of the pool.
        connection.detach()
        if database.is_sqlite:
            # With them on, rebuilding a table would delete the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:  # Alembic takes no lock, and the nodes of a cluster may start together.
            connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('samedeal schema'))")
        yield connection
        connection.commit()


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def is_newer(revision: str | None) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config())
    return revision not in {None, *(script.revision for script in scripts.walk_revisions())}


def refuse_if_newer(connection: Connection, database: Database) -> None:
    if is_newer(current := current_revision(connection)):
        raise StorageError(
            f"the database {database} has schema {current}, from a newer Samedeal than this one; "
            "upgrade Samedeal, or restore a backup"
        )
