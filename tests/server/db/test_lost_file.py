"""SQLite's files are deleted, moved or replaced under a running server."""

import re
import shutil
import sys
from contextlib import closing

import pytest

from samedeal_server.db.database import Database, StorageError
from tests.support.storage.contents import LINE, PLAYED, command, play_a_little
from tests.support.storage.refusals import BACKUP, refusal

pytestmark = [
    pytest.mark.databases("sqlite"),
    pytest.mark.skipif(sys.platform == "win32", reason="open files stay in place there"),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "samedeal.db"


def delete(file, pattern="*"):
    for path in file.parent.glob(file.name + pattern):
        path.unlink()


async def last_words(server, socket):
    """Makes one more move, which must get no answer, and returns why the server stopped."""
    with pytest.raises(ConnectionError):
        await socket.act(LINE[PLAYED])
    with pytest.raises(StorageError) as stopped:
        await server.stop()
    return str(stopped.value)


async def holds_the_race(server, socket):
    """The move that got no answer may have been stored too."""
    return (await server.connect(socket.code, socket.guest)).seq in (PLAYED, PLAYED + 1)


@pytest.mark.parametrize("pattern", ["*", "", "-wal", "-shm"])
async def test_no_move_is_acknowledged_and_the_data_is_rescued(serve, file, new_database, pattern):
    server = await serve()
    socket, _ = await play_a_little(server)
    delete(file, pattern)
    why = await last_words(server, socket)
    assert "was deleted or moved" in why
    assert file.exists() == pattern.startswith("-")
    rescued, url = re.search(r"saved in (.*),", why)[1], new_database("sqlite")
    await command("restore", rescued, "--database", url)
    assert await holds_the_race(await serve(url), socket)


async def test_a_restart_waits_for_the_rescued_data(serve, sqlite_url, file):
    server = await serve()
    socket, _ = await play_a_little(server)
    delete(file)
    await last_words(server, socket)
    rescued = file.with_name("rescued-samedeal.backup")
    assert f"saved in {rescued}; `restore` that" in await refusal("serve", sqlite_url)
    assert not file.exists()
    await command("restore", rescued, "--database", sqlite_url)
    assert await holds_the_race(await serve(), socket)


async def test_a_file_that_was_moved_without_its_log_is_whole(serve, file):
    server = await serve()
    socket, _ = await play_a_little(server)
    moved = file.rename(file.with_name("moved.db"))
    await last_words(server, socket)
    assert await holds_the_race(await serve(f"sqlite:///{moved}"), socket)


async def test_a_file_that_takes_its_place_is_unharmed(serve, sqlite_url, file):
    server = await serve()
    socket, _ = await play_a_little(server)
    shutil.copyfile(BACKUP, file.with_name("new")).replace(file)
    assert "was replaced" in await last_words(server, socket)
    with closing(Database(sqlite_url)) as database, database.transaction(writes=False) as reading:
        assert reading.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    assert file.read_bytes() == BACKUP.read_bytes()


async def test_with_its_whole_folder_gone_the_server_says_that_nothing_is_saved(serve, tmp_path):
    (tmp_path / "data").mkdir()
    others = {*tmp_path.iterdir()} - {tmp_path / "data"}
    server = await serve(f"sqlite:///{tmp_path}/data/samedeal.db")
    socket, _ = await play_a_little(server)
    shutil.rmtree(tmp_path / "data")
    assert "could not be saved" in await last_words(server, socket)
    assert {*tmp_path.iterdir()} == others


async def test_an_idle_server_stops_by_itself_and_says_why(launch, file):
    server = await launch()
    delete(file)
    assert await server.exit_status() == 1
    # The files go one by one, so the server may miss any of them first.
    cause = rf"{re.escape(str(file))}(-wal|-shm)? was deleted or moved while in use"
    assert re.search(cause, server.output.splitlines()[-1])
    assert list(file.parent.glob("samedeal.db*")) == []


@pytest.mark.full_cost
async def test_commits_and_checkpoints_reach_the_drive_on_macos_too(server):
    for pragma, value in {"synchronous": 2, "fullfsync": 1, "checkpoint_fullfsync": 1}.items():
        assert await server.sql(f"PRAGMA {pragma}") == [(value,)]
