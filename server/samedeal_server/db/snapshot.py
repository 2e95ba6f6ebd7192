"""Lets several queries read the same moment of the database."""

from sqlalchemy import Connection


def hold_snapshot(connection: Connection) -> None:
    """Makes a transaction's queries all see the same rows, as on SQLite. It must come first."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
