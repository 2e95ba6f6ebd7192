"""Migrates a database to the schema that this release expects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Final

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.tables.nodes import nodes
from samedeal_server.db.tables.races import races

VERSION_TABLE: Final = "alembic_version"


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(files("samedeal_server.migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def migrate(database: Database, prepare: Callable[[Connection, str], None] | None = None) -> None:
    """Upgrades the schema in one transaction, or refuses a database from a later release.

    If there is an older schema to upgrade, `prepare` is first called with its revision.
    """
    if database.is_sqlite:
        with database.translating_errors(), database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # The file remembers this.
    with changing_schema(database) as connection:
        refuse_if_newer(connection, database)
        revision = current_revision(connection)
        if revision == latest_revision():
            return
        if prepare and revision:
            prepare(connection, revision)
        command.upgrade(alembic_config(connection), "head")


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    """Opens a transaction in which tables may be made and dropped."""
    with database.translating_errors(), database.engine.connect() as connection:
        # Detaching keeps a connection whose foreign keys are off out of the pool.
        connection.detach()
        if database.is_sqlite:
            # With foreign keys on, rebuilding a table would delete the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:  # Alembic takes no lock, and the nodes of a cluster may start together.
            connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('samedeal schema'))")
        yield connection
        connection.commit()


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def latest_revision() -> str:
    return _revisions()[0]


def is_newer(revision: str | None) -> bool:
    return revision is not None and revision not in _revisions()


def is_ours(connection: Connection) -> bool:
    return {nodes.name, races.name, VERSION_TABLE} <= {*inspect(connection).get_table_names()}


def refuse_if_newer(connection: Connection, database: Database) -> None:
    if is_newer(current := current_revision(connection)):
        raise StorageError(
            f"the database {database} has schema {current}, from a newer Samedeal than this one; "
            "upgrade Samedeal, or restore a backup"
        )


@cache
def _revisions() -> list[str]:
    """Returns the revisions that this release knows, newest first."""
    scripts = ScriptDirectory.from_config(alembic_config())
    return [script.revision for script in scripts.walk_revisions()]
