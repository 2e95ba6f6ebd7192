"""Each thing that an operator can get wrong about the database gives one line, with its remedy."""

import os
import secrets
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from samedeal_server.db import checks
from tests.support.process import run_command
from tests.support.storage.contents import command, execute, finish, play_a_little
from tests.support.storage.databases import migrated
from tests.support.storage.pgbouncer import pooled
from tests.support.storage.postgresql import PostgreSQL, find_programs, free_port
from tests.support.storage.refusals import BACKUP, BUILDERS, WRITERS, assert_refused

NAMES = ["Łukasz", "นัด", "山田 🂡"]


@pytest.fixture
def database_url(sqlite_url):
    """These tests make their own databases."""
    return sqlite_url


def encoded(postgresql, encoding):
    return postgresql.new_database(
        f"TEMPLATE template0 ENCODING '{encoding}' LC_CTYPE 'C' LC_COLLATE 'C'"
    )


def as_new_role(postgresql, url):
    """Returns a role that has only GRANT ALL ON DATABASE, and its URL."""
    role = f"role_{secrets.token_hex(4)}"
    postgresql.execute(f"CREATE ROLE {role} LOGIN")
    postgresql.execute(f"GRANT ALL ON DATABASE {url.rpartition('/')[2]} TO {role}")
    execute(url, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # As PostgreSQL 15 and later do.
    return role, url.replace("samedeal@", f"{role}@")


def advisory_locks(url):
    with psycopg.connect(url) as connection:
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        query = f"SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND {here}"
        return connection.execute(query).fetchall()


async def test_postgresql_made_under_the_c_locale_holds_any_name(serve, postgresql, monkeypatch):
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    url = encoded(postgresql, "SQL_ASCII")
    await command("restore", BACKUP, "--database", url)
    server = await serve(url)
    for name in NAMES:
        guest = await server.guest(f"{name} 2")
        assert (await server.get(f"/api/players/{guest.id}"))["name"] == f"{name} 2"
        assert guest.id in (await command("player", "find", name, "--database", url)).stdout


async def test_latin1_is_refused_but_can_be_copied_to_utf8(postgresql):
    url = migrated(encoded(postgresql, "LATIN1"))
    await assert_refused(url, "LATIN1", "ENCODING 'UTF8'", by=WRITERS)
    await command("copy", url, postgresql.new_database())


async def test_a_role_that_may_not_create_tables_is_given_the_grant_that_it_needs(
    serve, postgresql
):
    owners_url = postgresql.new_database()
    role, url = as_new_role(postgresql, owners_url)
    grant = f"GRANT ALL ON SCHEMA public TO {role}"
    await assert_refused(url, grant, by=BUILDERS)
    execute(owners_url, grant)
    await (await serve(url)).guest()


async def test_tables_of_another_role_are_refused_until_they_may_be_used(serve, postgresql):
    owners_url = migrated(postgresql.new_database())
    role, url = as_new_role(postgresql, owners_url)
    execute(owners_url, f"GRANT ALL ON SCHEMA public TO {role}")
    await assert_refused(url, "belong to the role samedeal", f"OWNER TO {role}")
    execute(owners_url, f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}")
    await assert_refused(url, "GRANT USAGE ON ALL SEQUENCES", by=["serve"])
    execute(owners_url, f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {role}")
    await assert_refused(url, "belong to the role samedeal", by=["restore"])
    await play_a_little(await serve(url))


@pytest.mark.parametrize(
    "pooler",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "default_pool_size": 1},
        {"pool_mode": "transaction", "server_round_robin": 1, "min_pool_size": 2},
        {"pool_mode": "statement"},
    ],
    ids=str,
)
async def test_a_pooler_that_shares_sessions_is_refused_and_holds_no_lock(postgresql, pooler):
    url = migrated(postgresql.new_database())
    with pooled(postgresql, url, **pooler) as through:
        await assert_refused(through, "pool_mode to session")
        assert advisory_locks(url) == []


async def test_a_pooler_in_session_mode_works(serve, postgresql):
    with pooled(postgresql, postgresql.new_database(), pool_mode="session") as url:
        server = await serve(url)
        sockets = await play_a_little(server)
        await server.restart()
        await finish(server, sockets)
        await server.stop()


async def test_a_read_only_database_can_only_be_read(postgresql):
    url = migrated(postgresql.new_database())
    name = url.rpartition("/")[2]
    postgresql.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    await assert_refused(url, "turn default_transaction_read_only off", by=WRITERS)
    await command("backup", "-", "--database", url)


async def test_a_standby_can_only_be_read(postgresql):
    standby = PostgreSQL(find_programs())
    try:
        url = migrated(standby.new_database())
        standby.stop()
        (standby.folder / "data" / "standby.signal").touch()
        standby.start()
        await assert_refused(url, "standby; connect to the primary", by=WRITERS)
        await command("backup", "-", "--database", url)
    finally:
        standby.discard()


async def test_a_wrong_name_role_port_or_option_is_named(postgresql):
    url = postgresql.new_database()
    for wrong, *phrases in [
        (postgresql.url("nowhere"), '"nowhere" does not exist', "CREATE DATABASE"),
        (url.replace("samedeal@", "nobody@"), '"nobody" does not exist', "CREATE ROLE"),
        (url.replace(f":{postgresql.port}", f":{free_port()}"), "check the host and port"),
        (f"{url}?ssl=true", 'invalid connection option "ssl"'),
        (f"{url}?sslmode=yes", "sslmode"),
        (f"{url}?connect_timeout=soon", "connect_timeout"),
        (f"{url}?port=x", "ports"),
        (url.replace(f":{postgresql.port}", ":70000"), "HOST:PORT"),
        (url.replace(f":{postgresql.port}", ":port"), "HOST:PORT"),
        ("sqlite://data/samedeal.db", "sqlite:///FILE"),
    ]:
        await assert_refused(wrong, *phrases)


async def test_databases_that_are_too_old_are_named(postgresql, sqlite_url, monkeypatch):
    monkeypatch.setattr(checks, "MIN_POSTGRESQL", 99)
    await assert_refused(postgresql.new_database(), "too old; use 99 or later")
    monkeypatch.setattr(checks, "JSON_PROBE", "SELECT value FROM left_out('[]')")
    await assert_refused(sqlite_url, "has no JSON functions")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    await assert_refused(sqlite_url, "needs 3.35 or later")


@pytest.mark.parametrize("table", ["players", "alembic_version"])
async def test_another_programs_tables_are_left_alone(empty_database_url, table):
    execute(empty_database_url, f"CREATE TABLE {table} (shirt INTEGER)")
    await assert_refused(empty_database_url, "another program's tables", by=BUILDERS)
    await assert_refused(empty_database_url, "not Samedeal's", by=["ban", "backup"])


async def test_a_table_that_was_dropped_is_named(empty_database_url):
    execute(migrated(empty_database_url), "DROP TABLE transfers")
    await assert_refused(empty_database_url, "transfers is missing", by=["serve", "ban"])


async def test_a_wrong_file_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / "recipes.db")) as other:
        other.execute("CREATE TABLE recipes (name TEXT)")
    (tmp_path / "minutes.txt").write_text("The club met.\n" * 100)
    (tmp_path / "half.db").write_bytes(BACKUP.read_bytes()[:100_000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    await assert_refused(f"sqlite:///{tmp_path}/recipes.db", "another program's", by=BUILDERS)
    await assert_refused(f"sqlite:///{tmp_path}/minutes.txt", "name a SQLite file")
    await assert_refused(f"sqlite:///{tmp_path}/half.db", "restore a backup")
    await assert_refused(f"sqlite:///{tmp_path}", "it is a folder")
    await assert_refused(f"sqlite:///{tmp_path}/data/samedeal.db", "no folder")
    await assert_refused(f"sqlite:///{tmp_path}/new.db", "does not exist", by=["ban", "backup"])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@contextmanager
def without_root():
    """Root may write anything, but `os.access` goes by the real user."""
    user = os.getuid()
    if user == 0:
        os.setreuid(65534, -1)
    try:
        yield
    finally:
        os.setreuid(user, -1)


@pytest.mark.skipif(sys.platform == "win32", reason="modes are POSIX")
@pytest.mark.parametrize("closed", [".", "samedeal.db", "samedeal.db.lock"])
async def test_a_folder_or_file_that_may_not_be_written_is_named(closed):
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        url = migrated(f"sqlite:///{folder}/samedeal.db")
        (folder / "samedeal.db.lock").touch()
        for path in (folder, *folder.iterdir()):
            path.chmod(0o555 if path == folder / closed else 0o777)
        with without_root():
            await assert_refused(url, "may not write", f"{folder / closed};", by=["serve"])


async def test_a_home_folder_and_odd_signs_in_a_path_are_understood(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    await (await serve("sqlite:///~/club #1 100% é.db")).guest()
    assert (tmp_path / "club #1 100% é.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("workers", [1, 2] if sys.platform == "linux" else [1])
async def test_the_program_prints_the_line_and_nothing_else(postgresql, tmp_path, workers):
    settings = {"workers": workers, "redis": f"unix://{tmp_path}/redis.sock", "port": 0}
    status, output = await run_command("serve", database=encoded(postgresql, "LATIN1"), **settings)
    assert (status, output.count("\n")) == (1, 1)
    assert "LATIN1" in output
