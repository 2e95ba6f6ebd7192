from datetime import datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select, text
from sqlalchemy.exc import DBAPIError

from samedeal_server.db import schema
from samedeal_server.db.database import StorageError, parse_url
from samedeal_server.db.tables import metadata
from samedeal_server.db.tables.players import players, tokens
from samedeal_server.features.players.queries import add_guest
from tests.support.clock import NOON


@pytest.fixture
def database_url(empty_database_url):
    return empty_database_url


def test_the_migrations_build_the_tables_that_the_code_expects(database):
    schema.migrate(database)
    schema.migrate(database)
    with database.transaction(writes=False) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_migration_that_rebuilds_a_table_keeps_its_child_rows(database, monkeypatch):
    schema.migrate(database)
    with database.transaction(writes=True) as connection:
        add_guest(connection, "North", NOON)

    def rebuild_players(config, _):
        operations = Operations(MigrationContext.configure(config.attributes["connection"]))
        with operations.batch_alter_table("players") as table:
            table.alter_column("name", nullable=True)

    monkeypatch.setattr(schema, "latest_revision", lambda: "9999")
    monkeypatch.setattr(schema.command, "upgrade", rebuild_players)
    schema.migrate(database)
    with database.transaction(writes=False) as connection:
        assert connection.scalar(select(func.count()).select_from(tokens)) == 1


def test_a_database_from_a_later_release_is_refused(database):
    schema.migrate(database)
    with database.transaction(writes=True) as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Samedeal"):
        schema.migrate(database)


def test_a_time_with_an_offset_comes_back_as_the_same_instant(database):
    instant = datetime(2031, 1, 1, 3, 4, 5, 6, timezone(timedelta(hours=14)))
    schema.migrate(database)
    with database.transaction(writes=True) as connection:
        add_guest(connection, "North", instant)
        assert connection.scalar(select(players.c.created_at)) == instant


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", " PostgreSQL+asyncpg"])
def test_postgresql_urls_are_taken_as_people_write_them(scheme):
    assert parse_url(f"{scheme}://u:p@h/d").drivername == "postgresql+psycopg"


@pytest.mark.parametrize("url", ["", "samedeal.db", "sqlite://", "mysql://u:secret@h/d"])
def test_other_urls_are_refused_without_being_repeated(url):
    with pytest.raises(StorageError, match=r"^the database URL must be sqlite:///FILE or"):
        parse_url(url)


def test_a_query_that_does_not_fit_the_schema_is_not_taken_for_an_outage(database):
    schema.migrate(database)
    with (
        pytest.raises(DBAPIError, match="colour"),
        database.transaction(writes=False) as connection,
    ):
        connection.execute(text("SELECT colour FROM players"))
