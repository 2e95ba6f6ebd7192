"""Copies one moment of a database into another, of either kind, all or nothing.

The target is built by the migrations up to the source's own revision, and the tables are read from
the databases themselves. So this knows no table, and a later release can still copy today's data.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

from alembic import command
from sqlalchemy import Connection, MetaData, Row, Table, func, insert, inspect, select

from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.schema import (
    VERSION_TABLE,
    alembic_config,
    changing_schema,
    current_revision,
    is_newer,
    is_ours,
)
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables import UNCOPIED_TABLES, metadata

_ROWS_PER_STEP: Final = 2000

Progress = Callable[[int, int], None]
"""A progress callback is given the rows copied so far, and the total."""


def copy_database(source: Database, target: Database, progress: Progress, *, replace: bool) -> int:
    """Copies every table but those marked `NEVER_COPIED`, and returns the number of rows.

    Both databases must have passed their checks. A server may be using the source, but not the
    target.
    """
    with source.transaction(writes=False) as reading:
        hold_snapshot(reading)
        revision = str(current_revision(reading))
        # Counting first takes read locks, so a target that is really the source cannot be dropped.
        sources = _reflected(reading).tables
        sizes = {name: _count(reading, sources[name]) for name in sources}
        with changing_schema(target) as writing:
            _clear(writing, target, replace=replace)
            left_out = {*inspect(writing).get_table_names(), VERSION_TABLE, *UNCOPIED_TABLES}
            command.upgrade(alembic_config(writing), revision)
            tables = [t for t in _reflected(writing).sorted_tables if t.name not in left_out]
            done, total = 0, sum(sizes[table.name] for table in tables)
            for table in tables:
                for rows in _rows(reading, source, sources[table.name]):
                    _insert(writing, table, rows)
                    done += len(rows)
                    progress(done, total)
                _continue_numbering(writing, table)
    return total


def _rows(connection: Connection, database: Database, table: Table) -> Iterator[Sequence[Row[Any]]]:
    everything = select(table).order_by(*table.primary_key)
    with database.translating_errors():  # Otherwise a failure would be blamed on the target.
        result = connection.execute(everything.execution_options(yield_per=_ROWS_PER_STEP))
        with result:
            yield from result.partitions(_ROWS_PER_STEP)


def _insert(connection: Connection, table: Table, rows: Sequence[Row[Any]]) -> None:
    names, dialect = rows[0]._fields, connection.dialect
    if dialect.name != "sqlite":
        connection.execute(insert(table), [dict(zip(names, row, strict=True)) for row in rows])
        return
    # SQLAlchemy takes longer to bind a row than SQLite to store it, so whole columns are encoded.
    values = dict(zip(names, zip(*rows, strict=True), strict=True))
    columns = [
        map(encode, values[column.name])
        if (encode := column.type.dialect_impl(dialect).bind_processor(dialect))
        else values[column.name]
        for column in table.columns
    ]
    statement = str(insert(table).compile(connection))
    connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def _clear(connection: Connection, database: Database, *, replace: bool) -> None:
    if not is_ours(connection):
        return
    if not replace:
        raise StorageError(f"{database} already holds data; add --replace to overwrite it")
    if not database.is_sqlite:
        connection.exec_driver_sql("SET LOCAL lock_timeout = '10s'")
    if is_newer(current_revision(connection)):
        # This release does not know a later one's tables.
        _reflected(connection).drop_all(connection)
    else:
        command.upgrade(alembic_config(connection), "head")
        metadata.drop_all(connection)
        Table(VERSION_TABLE, MetaData()).drop(connection)


def _continue_numbering(connection: Connection, table: Table) -> None:
    """Moves PostgreSQL's sequence past the highest id. SQLite does that by itself."""
    column = table.autoincrement_column
    if connection.dialect.name == "postgresql" and column is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))


def _reflected(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection)
    return found


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
