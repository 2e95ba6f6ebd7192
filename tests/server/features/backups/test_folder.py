"""Adding a backup to the folder, in the test's own process."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from samedeal_server.db.backups import write_backup
from samedeal_server.db.database import StorageError
from samedeal_server.features.backups import folder as backup_folder
from samedeal_server.features.backups.rules import BackupJob, BackupName, Schedule
from tests.support.clock import NOON
from tests.support.features.backups import files_in
from tests.support.storage.contents import command, every_table

pytestmark = pytest.mark.databases("sqlite")

DAY = timedelta(days=1)
OLD, NEW = (BackupName(NOON - days * DAY, "0123abcd") for days in (30, 0))
MB = 1_000_000


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / str(OLD)).write_bytes(b"x" * MB)
    return tmp_path / "backups"


@pytest.fixture
def add(database_url, folder):
    job = BackupJob(database_url, str(folder), NEW, Schedule(DAY, 1), 100)
    return lambda progress=lambda *_: None: backup_folder.add_backup(job, progress)


def test_only_this_databases_expired_backups_and_drafts_are_deleted(add, folder):
    others = ["minutes.backup", f"{OLD}.gz", str(BackupName(OLD.made_at, "ffffffff"))]
    for name in others:
        (folder / name).touch()
    (folder / ".samedeal-draft").mkdir()
    (folder / ".samedeal-draft" / "backup").touch()
    assert add() == (folder / str(NEW)).stat().st_size
    assert files_in(folder) == sorted([*others, str(NEW)])


def overwrite_an_index(path):
    with closing(sqlite3.connect(path)) as file:
        index = "SELECT rootpage FROM sqlite_master WHERE name = 'ix_deals_state_game_grade_id'"
        (page,), (size,) = (file.execute(q).fetchone() for q in (index, "PRAGMA page_size"))
    with path.open("r+b") as file:
        file.seek(page * size - 8)
        file.write(b"zzzz")


def run(statement):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as file:
            file.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (overwrite_an_index, "damaged|malformed"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "malformed"),
        (run("DELETE FROM deals WHERE state = 'pooled'"), "rows instead of"),
        (run("UPDATE challenges SET deal_id = -deal_id"), "refers to a missing one of deals"),
    ],
)
def test_a_backup_that_fails_its_check_replaces_nothing(add, folder, monkeypatch, damage, fault):
    def write_badly(source, path, progress):
        rows = write_backup(source, path, progress)
        damage(path)
        return rows

    monkeypatch.setattr(backup_folder, "write_backup", write_badly)
    with pytest.raises(StorageError, match=f"did not pass its check.*({fault})"):
        add()
    assert files_in(folder) == [str(OLD)]


def test_a_backup_leaves_room_on_both_disks(add, folder, monkeypatch):
    free = {folder: 200 * MB + 1000, folder.parent: 900 * MB}
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free[path]))
    with pytest.raises(StorageError, match="has 200 MB free, and a backup needs about 1 MB"):
        add(lambda *_: pytest.fail("it began to write"))
    for filling in free:
        free.update(dict.fromkeys(free, 900 * MB))
        with pytest.raises(StorageError, match="less than 200 MB were left") as failure:
            add(lambda *_, filling=filling: free.update({filling: 199 * MB}))
        assert f"{filling};" in str(failure.value)
        assert files_in(folder) == [str(OLD)]
    # A database that is short of room is still backed up to another disk.
    free[folder.parent] = 50 * MB
    add()
    assert files_in(folder) == [str(NEW)]


async def test_a_restore_does_not_choose_between_databases(database_url, folder, new_database):
    target = new_database("sqlite")
    variables = {"SAMEDEAL_BACKUP_FOLDER": str(folder), "SAMEDEAL_DATABASE": database_url}
    restore = ("restore", "--database", target)
    assert "name a FILE" in (await command(*restore, status=2)).stderr
    await command("backup", env=variables)
    (made,) = {*files_in(folder)} - {str(OLD)}
    refusal = (await command(*restore, env=variables, status=1)).stderr
    assert [name in refusal for name in (made, str(OLD))] == [True, True]

    (folder / str(OLD)).unlink()
    assert made in (await command(*restore, env=variables)).stderr
    assert len(every_table(target)["backup_state"]) == 1
    (folder / made).unlink()
    assert "no automatic backup" in (await command(*restore, env=variables, status=1)).stderr
