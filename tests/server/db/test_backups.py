import os

import pytest

from tests.support.features.tournaments import guests, new_cup
from tests.support.storage.contents import (
    command,
    contents,
    every_table,
    execute,
    finish,
    play_a_little,
)
from tests.support.wire import eventually


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "club 100%.backup"


async def test_a_backup_is_one_private_file_with_every_table(server, database_url, file):
    await play_a_little(server)
    await server.stop()
    await command("backup", file, "--database", database_url)
    assert list(file.parent.iterdir()) == [file]
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
    assert contents(f"sqlite:///{file.rename(file.with_name('plain'))}") == contents(database_url)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
async def test_a_race_goes_on_from_a_piped_backup_of_a_live_server(serve, new_database, kind):
    server, target = await serve(), new_database(kind)
    sockets = await play_a_little(server)
    saved = await command("backup", "-", env={"SAMEDEAL_DATABASE": server.settings.database})
    await command("restore", "-", "--database", target, input=saved.stdout_bytes)
    await finish(await serve(target), sockets)


async def test_a_restore_discards_only_the_deals_not_yet_shown(serve, database_url, file):
    server = await serve()
    await play_a_little(server)
    await server.running_race(game="candike")
    waiting = await server.guest()
    lobby = (await server.post("/api/daily/athena", by=waiting))["code"]
    await eventually(lambda: server.pool.depth("freecell", "easy"))
    await server.stop()
    before = every_table(database_url)
    await command("backup", file, "--database", database_url)
    saved = file.read_bytes()
    await command("restore", file, "--replace", "--database", database_url)

    after = every_table(database_url)
    races = [race for race in before["races"] if race.code != lobby]
    assert {deal.id for deal in after["deals"]} == {race.deal_id for race in races} - {None}
    assert [daily.game for daily in after["challenges"]] == ["freecell"]
    assert set(after["races"]) == set(races)
    assert set(after["seats"]) == {seat for seat in before["seats"] if seat.player_id != waiting.id}
    for name in before.keys() - {"deals", "challenges", "races", "seats"}:
        assert set(after[name]) == set(before[name]), name
    assert file.read_bytes() == saved
    assert (await (await serve()).post("/api/daily/athena", by=waiting))["code"] != lobby


async def test_a_restore_discards_the_deal_of_a_tournaments_expired_lobby(
    still, database_url, file
):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east)
    await cup.race_of(north)
    ((deal,),) = await still.sql("SELECT deal_id FROM tournament_races")
    await still.stop()
    # The lobby is gone, and the tournament has not yet noticed.
    execute(database_url, "UPDATE tournament_races SET showed_up = ''")
    execute(database_url, "DELETE FROM races WHERE kind = 'tournament'")
    await command("backup", file, "--database", database_url)
    await command("restore", file, "--replace", "--database", database_url)
    assert deal not in {row.id for row in every_table(database_url)["deals"]}


async def test_neither_a_file_nor_a_database_is_overwritten_unasked(server, database_url, file):
    file.write_text("minutes")
    backup, restore = ((name, file, "--database", database_url) for name in ("backup", "restore"))
    assert "--replace" in (await command(*backup, status=1)).stderr
    assert file.read_text() == "minutes"
    await command(*backup, "--replace")
    await server.guest()
    assert "stop it first" in (await command(*restore, "--replace", status=1)).stderr
    await server.stop()
    assert "--replace" in (await command(*restore, status=1)).stderr
    assert len(contents(database_url)["players"]) == 1


async def test_a_damaged_backup_is_refused_and_changes_nothing(server, database_url, file):
    await play_a_little(server)
    await server.stop()
    await command("backup", file, "--database", database_url)
    whole, before = file.read_bytes(), contents(database_url)
    for damaged in (b"", b"minutes" * 100, whole[: len(whole) // 2]):
        file.write_bytes(damaged)
        refusal = await command("restore", file, "--replace", "--database", database_url, status=1)
        assert "in the backup" in refusal.stderr
    assert contents(database_url) == before


async def test_a_backup_takes_a_database_back_from_a_later_release(serve, database_url, file):
    server = await serve()
    sockets = await play_a_little(server)
    await server.stop()
    await command("backup", file, "--database", database_url)
    execute(database_url, "CREATE TABLE later (player_id VARCHAR REFERENCES players (id))")
    execute(database_url, "UPDATE alembic_version SET version_num = '9999'")
    refusal = await command("backup", file, "--replace", "--database", database_url, status=1)
    assert "newer Samedeal" in refusal.stderr
    await command("restore", file, "--replace", "--database", database_url)
    await finish(await serve(), sockets)


async def test_a_live_sqlite_file_is_not_taken_for_a_backup(serve, sqlite_url, database_url):
    await serve(sqlite_url)
    path = sqlite_url.removeprefix("sqlite:///")
    refusal = await command("backup", path, "--replace", "--database", sqlite_url, status=1)
    assert "the database itself" in refusal.stderr
    refusal = await command("restore", path, "--database", database_url, status=1)
    assert "not a backup" in refusal.stderr
