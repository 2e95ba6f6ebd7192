"""Servers that make their own backups, each in a real process."""

import asyncio
import os
import sys
from contextlib import suppress

import filelock
import psutil
import pytest

from samedeal_server.common.limits import DAY, HOUR, MINUTE
from samedeal_server.features.backups import worker
from samedeal_server.features.backups.service import Backups
from tests.support.failures import take_logged
from tests.support.features.backups import files_in, gauge, guest_moderator, health, look, warnings
from tests.support.features.tournaments import guests, new_cup
from tests.support.storage.contents import command, every_table, finish, play_a_little
from tests.support.wire import eventually


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups"


@pytest.fixture
def lock(folder):
    """While the test holds it, a backup's process waits at its first step."""
    folder.mkdir()
    with filelock.FileLock(folder / ".samedeal-lock") as lock:
        yield lock


def workers_of(pid):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.Error):
            found += [child] * (worker.__name__ in child.cmdline())
    return found


def leave_a_draft(folder):
    (folder / ".samedeal-draft").mkdir()
    (folder / ".samedeal-draft" / "backup").touch()


async def test_a_lost_site_comes_back_without_its_unplayed_deals(
    serve, folder, new_database, database_kind, caplog
):
    server = await serve(backup_folder=str(folder), frozen=True)
    await look(server)
    assert not folder.exists()  # There is nothing to save yet.
    sockets = await play_a_little(server)
    north, *others = await guests(server, 4)
    cup = await new_cup(server, north, north, *others)
    await cup.play(*others[:2])
    await cup.show()
    of_cup = "SELECT status, seed FROM races JOIN deals ON deals.id = deal_id WHERE kind = :kind"
    seeds = dict(await server.sql(of_cup, kind="tournament"))
    ahead = {id_ for (id_,) in await server.sql("SELECT id FROM deals WHERE state = 'reserved'")}
    (unplayed,) = await server.sql(
        "SELECT deal_id FROM races WHERE kind = 'tournament' AND status = 'lobby'"
    )
    assert seeds.keys() == {"lobby", "finished"}
    await look(server)
    (name,) = files_in(folder)
    shared = [path for path in [folder, *folder.iterdir()] if path.stat().st_mode & 0o077]
    assert os.name != "posix" or shared == []
    assert gauge(server, "timestamp_seconds") == server.clock.now().timestamp()
    await server.restart()
    await look(server)
    await server.stop()

    url = new_database(database_kind)
    empty = await serve(url, backup_folder=str(folder))
    await look(empty)
    await empty.stop()
    assert "restore --replace" in caplog.text
    assert files_in(folder) == [name]
    variables = {"SAMEDEAL_BACKUP_FOLDER": str(folder), "SAMEDEAL_DATABASE": url}
    # The test's clock is years ahead of the command's, as a wrong one might have been.
    refused = await command("restore", "--replace", env=variables, status=1)
    assert f"{name} is dated in the future" in refused.stderr
    (folder / name).rename(folder / name.replace("-2031", "-2021"))
    await command("restore", "--replace", env=variables)
    deals = every_table(url)["deals"]
    assert seeds["finished"] in {deal.seed for deal in deals}
    assert {deal.id for deal in deals}.isdisjoint({*unplayed, *ahead})
    await finish(await serve(url), sockets)


@pytest.mark.databases("sqlite")
async def test_a_failure_shows_everywhere_and_is_tried_again(serve, folder, caplog):
    folder.write_text("This is not a folder.")
    server = await serve(backup_folder=str(folder), backup_keep=1, frozen=True)
    moderator = await guest_moderator(server)
    assert (await health(server, moderator))["backup"]["state"] == "none_yet"
    await look(server)
    await look(server)
    (logged,) = take_logged(caplog)
    assert "may not write" in logged
    assert "may not write" in (await warnings(server, moderator))["backup_failed"]
    assert (gauge(server, "failed"), gauge(server, "timestamp_seconds")) == (1, 0)

    folder.unlink()
    server.clock.advance(15 * MINUTE)
    await look(server)
    (first,) = files_in(folder)
    assert gauge(server, "failed") == 0
    assert (await health(server, moderator))["backup"] == {
        "state": "ok",
        "running": False,
        "made_at": "2031-03-12T12:15:00Z",
        "bytes": (folder / first).stat().st_size,
        "next_at": "2031-03-12T13:00:00Z",
        "keep": 1,
    }

    # A server that was off at the hour says so, and catches up.
    with filelock.FileLock(folder / ".samedeal-lock"):
        await server.restart(outage=DAY + HOUR)
        await eventually(lambda: "is overdue" in caplog.text)
        assert gauge(server, "overdue") == 1
        assert "backup_overdue" in await warnings(server, moderator)
    await look(server)
    assert files_in(folder) == [first.replace("12T1215", "13T1315")]
    assert gauge(server, "overdue") == 0

    # A new container with a new volume does not wait for tomorrow.
    (folder / files_in(folder)[0]).unlink()
    await look(server)
    assert len(files_in(folder)) == 1


@pytest.mark.databases("sqlite")
async def test_a_killed_backup_is_reported_and_a_stop_does_not_wait(serve, folder, lock, caplog):
    server = await serve(backup_folder=str(folder), frozen=True)
    await server.guest()
    server.clock.advance(10)
    (process,) = await eventually(lambda: workers_of(os.getpid()))
    await eventually(lambda: sys.platform == "win32" or process.nice() >= 10)
    assert server.settings.database not in " ".join(process.cmdline())
    leave_a_draft(folder)
    process.kill()
    lock.release()
    await look(server)
    assert "its process ended" in take_logged(caplog)[0]
    assert files_in(folder) == []

    with lock:
        await server.restart()
        await eventually(lambda: workers_of(os.getpid()))
        await server.stop()
        assert workers_of(os.getpid()) == []


@pytest.mark.databases("postgresql")
async def test_one_node_makes_the_backup_and_another_takes_over(redis, serve, launch, folder, lock):
    moderator = await guest_moderator(alone := await serve())
    await alone.stop()
    settings = {"redis": redis.url, "backup_folder": str(folder)}
    first = await launch(**settings)
    (orphan,) = await eventually(lambda: workers_of(first.process.pid))
    await look(second := await serve(**settings))
    assert workers_of(os.getpid()) == []
    assert (await health(second, moderator))["backup"]["running"]
    await second.stop()

    await first.kill()
    lock.release()
    await eventually(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    assert files_in(folder) == []

    others = [await serve(**settings) for _ in range(2)]

    async def all_know_of_it():
        await asyncio.gather(*map(look, others))
        return all(node.services[Backups].state.made_at for node in others)

    await eventually(all_know_of_it)  # This takes as long as the dead node's lease.
    assert len(files_in(folder)) == 1
