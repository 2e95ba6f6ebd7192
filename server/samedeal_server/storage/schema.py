"""Bringing a database to the schema that this program expects."""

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
    with database.translating_errors(), database.engine.connect() as connection:
        # Closing it for good keeps a connection without foreign keys out of the pool.
        connection.detach()
        if database.is_sqlite:
            # With them on, rebuilding a table would delete the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        _refuse_if_newer(connection, database)
        command.upgrade(alembic_config(connection), revision)
        connection.commit()


def _refuse_if_newer(connection: Connection, database: Database) -> None:
    current = MigrationContext.configure(connection).get_current_revision()
    scripts = ScriptDirectory.from_config(alembic_config())
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise StorageError(
            f"the database {database} has schema {current}, from a newer Samedeal than this one; "
            "upgrade Samedeal, or restore a backup"
        )
