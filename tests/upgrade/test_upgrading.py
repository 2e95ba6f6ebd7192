"""What happens around a migration: its backup, and older servers that are still running."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from samedeal_server.db import sqlite_file
from samedeal_server.db.database import Database, Fenced
from samedeal_server.db.schema import current_revision, latest_revision
from samedeal_server.db.server_lock import take_server_lock
from samedeal_server.rooms.store.lease import Node, hold_lease
from tests.support.storage.contents import command, execute
from tests.support.storage.refusals import assert_refused, refusal
from tests.upgrade.stored import FOLDER, old_sqlite


@pytest.fixture
def database_url(sqlite_url):
    """These tests make their own databases."""
    return sqlite_url


@pytest.fixture
def file(tmp_path):
    old_sqlite(tmp_path / "samedeal.db")
    return tmp_path / "samedeal.db"


def dump(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        return list(database.iterdump())


def revision(url):
    with closing(Database(url)) as database, database.transaction(writes=False) as connection:
        return current_revision(connection)


async def test_a_file_is_backed_up_once_before_it_is_migrated(serve, file, caplog):
    server = await serve()
    await server.restart()
    (backup,) = file.parent.glob("*.backup*")
    assert str(backup) in caplog.text
    assert dump(backup) == dump(FOLDER / "database.sqlite")
    assert backup.stat().st_mode & 0o077 == 0
    await command("restore", backup, "--database", f"sqlite:///{file.parent}/restored.db")


async def test_the_backup_has_what_was_only_in_the_wal_file(serve, file):
    with closing(sqlite3.connect(file, isolation_level=None)) as crashed:
        crashed.execute("UPDATE players SET name = 'Late' WHERE name = 'West'")
        await serve()
        assert "'Late'" in "".join(dump(next(file.parent.glob("*.backup"))))


async def test_an_earlier_backup_is_never_overwritten(serve, file):
    earlier = file.with_name("samedeal.db.schema-0001.backup")
    earlier.write_text("earlier")
    await serve()
    assert earlier.read_text() == "earlier"
    assert dump(file.with_name("samedeal.db.schema-0001.2.backup"))


async def test_a_new_database_needs_no_backup(serve, tmp_path):
    await serve()
    assert list(tmp_path.glob("*.backup")) == []


async def test_nothing_is_migrated_if_the_backup_fails(file, sqlite_url, monkeypatch):
    def disk_full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(sqlite_file, "move_durably", disk_full)
    await assert_refused(sqlite_url, "the backup failed: No space", "make room", by=["serve"])
    assert dump(file) == dump(FOLDER / "database.sqlite")
    assert list(file.parent.glob("*schema*")) == []


async def test_a_migration_that_fails_changes_nothing_and_leaves_no_copy(old_database, tmp_path):
    execute(old_database, "CREATE TABLE series (episode INTEGER)")
    await assert_refused(old_database, "series", "already exists", by=["serve"])
    assert (revision(old_database), list(tmp_path.glob("*schema*"))) == ("0001", [])


async def test_beside_an_older_server_commands_read_but_never_migrate(old_database, tmp_path):
    with closing(Database(old_database)) as older:
        lock = take_server_lock(older)
        await assert_refused(old_database, "older Samedeal; restart", by=["ban", "held"])
        await assert_refused(old_database, "is using", by=["serve", "restore"])
        await command("backup", tmp_path / "saved", "--database", old_database)
        lock.release()
    assert revision(old_database) == revision(f"sqlite:///{tmp_path}/saved") == "0001"
    assert list(tmp_path.glob("*.backup")) == []


@pytest.mark.databases("postgresql")
async def test_a_node_waits_for_older_nodes_to_stop_and_fences_them(old_database, serve, redis):
    with closing(Database(old_database, shared=True)) as older:
        lock = take_server_lock(older, shared=True)
        assert "stop every older" in await refusal("serve", old_database, redis=redis.url)
        assert revision(old_database) == "0001"
        await older.write(hold_lease, Node("main", 1, 0))

        lock.release()  # As when its session is cut, while the node itself lives on.
        await asyncio.gather(*(serve(old_database, redis=redis.url) for _ in range(3)))
        assert revision(old_database) == latest_revision()
        with pytest.raises(Fenced):
            await older.write(hold_lease, Node("main", 1, 0))
