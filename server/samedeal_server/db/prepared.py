"""Statements that run so often that SQLAlchemy's work on each execution would show."""

from typing import Any

from sqlalchemy import ClauseElement, Connection, exc
from sqlalchemy.sql.compiler import SQLCompiler


class Prepared:
    """A write that is compiled once for each kind of database.

    Its values reach the driver unconverted, so each must be a number, a string or bytes.
    """

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, Any] = {}

    def execute(self, connection: Connection, **values: int | str | bytes) -> int:
        """Returns the number of rows that were written."""
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = self._statement.compile(dialect=dialect)
        compiled: SQLCompiler = self._compiled[dialect.name]
        names = compiled.positiontup
        parameters = tuple(map(values.__getitem__, names)) if names else values
        return execute_on_driver(connection, compiled.string, parameters)


def execute_on_driver(connection: Connection, sql: str, parameters: object = ()) -> int:
    """Runs a statement in the open transaction, and raises the errors that SQLAlchemy would.

    SQLAlchemy learns of a lost connection from the rollback that follows.
    """
    driver: Any = connection.connection.dbapi_connection
    try:
        return int(driver.execute(sql, parameters).rowcount)
    except driver.Error as error:
        raise exc.DBAPIError.instance(sql, None, error, driver.Error) from error
