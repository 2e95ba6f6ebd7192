import pytest
from alembic import command
from sqlalchemy import column, select, table

from samedeal_server.db import schema
from samedeal_server.db.tables.players import players
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.name_queries import owner_of

# The first two had different keys under the first schema, and now share one.
NAMES = ["Ali محمد", "ali محـمد", "Işık", "Straße", "Lan", "นัด", "N\u0e31örth", "ΟΔΥΣΣΕΥΣ", "¨"]


@pytest.fixture
def migrated(database):
    def insert(connection, name, /, **row):
        connection.execute(table(name, *map(column, row)).insert().values(row))

    with schema.changing_schema(database) as connection:
        command.upgrade(schema.alembic_config(connection), "0001")
    when = "2026-01-01 12:00:00.000000"
    times = {"created_at": when, "seen_at": when}
    with database.transaction(writes=True) as connection:
        insert(connection, "players", id="gone", name="Deleted player", **times)
        for number, name in enumerate(NAMES):
            keys = {"name_key": f"old{number}", "look_key": f"old{number}"}
            insert(connection, "players", id=str(number), name=name, **keys, **times)
            insert(connection, "accounts", player_id=str(number), recovery_hash="", claimed_at=when)
    schema.migrate(database)
    with database.transaction(writes=False) as connection:
        yield connection


def test_every_key_is_made_again_but_a_deleted_player_gets_none(migrated):
    rows = migrated.execute(select(players.c.name, players.c.name_key, players.c.look_key))
    keys = {name: tuple(stored) for name, *stored in rows}
    assert keys == {name: name_keys(name) for name in NAMES} | {"Deleted player": (None, None)}


def test_every_account_still_signs_in_with_its_name_in_any_case(migrated):
    assert name_keys(NAMES[0]).name_key == name_keys(NAMES[1]).name_key
    for number, name in enumerate(NAMES):
        for typed in name, name.upper(), name.lower():
            assert owner_of(migrated, typed) == str(number)
