"""Statements that run so often that SQLAlchemy's work on each execution would show."""

from typing import Any

from sqlalchemy import ClauseElement, Connection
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
        return connection.exec_driver_sql(compiled.string, parameters).rowcount
