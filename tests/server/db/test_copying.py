from contextlib import closing

import pytest

from samedeal_server.cli.backups import Reporter
from samedeal_server.db.copying import copy_database
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from tests.support.storage.contents import command, contents, execute, finish, play_a_little

EITHER = pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
NEW_PLAYER = (
    "INSERT INTO players (id, name, created_at, seen_at) "
    "VALUES ('{}', 'North', '2031-03-12 12:00:00', '2031-03-12 12:00:00')"
)


@pytest.fixture
def database_url(sqlite_url):
    """These tests make their own databases."""
    return sqlite_url


def with_a_player(url, player_id):
    with closing(Database(url)) as database:
        migrate(database)
    execute(url, NEW_PLAYER.format(player_id))
    return url


async def test_to_postgresql_and_back_every_table_is_the_same(serve, sqlite_url, new_database):
    server = await serve()
    await play_a_little(server)
    await server.stop()
    there, back = new_database("postgresql"), new_database("sqlite")
    await command("copy", sqlite_url, there)
    await command("copy", there, back)
    assert contents(sqlite_url) == contents(there) == contents(back)
    assert all(contents(back)[name] for name in ("log", "results", "totals", "transfers"))


@pytest.mark.parametrize("kinds", [("sqlite", "postgresql"), ("postgresql", "sqlite")])
async def test_a_race_goes_on_in_a_copy_of_a_live_database(serve, new_database, kinds):
    source, target = map(new_database, kinds)
    sockets = await play_a_little(await serve(source))
    await command("copy", source, target)
    moved = await serve(target)
    await finish(moved, sockets)
    await play_a_little(moved)  # new rows get ids that are free


@EITHER
def test_a_copy_is_of_one_moment(new_database, kind):
    source, target = with_a_player(new_database(kind), "early"), new_database("sqlite")
    execute(source, "INSERT INTO nodes (id, epoch, batch, clock_ms) VALUES ('main', 1, 0, 0)")
    before = contents(source)

    def write_meanwhile(done, _total):
        execute(source, NEW_PLAYER.format(f"late {done}"))
        execute(source, "UPDATE nodes SET batch = batch + 1")

    with closing(Database(source)) as reading, closing(Database(target)) as writing:
        copy_database(reading, writing, write_meanwhile, replace=False)
    assert contents(target) == before != contents(source)


@EITHER
async def test_data_is_overwritten_only_when_asked(new_database, kind):
    source = with_a_player(new_database("sqlite"), "new")
    target = with_a_player(new_database(kind), "old")
    execute(target, "CREATE TABLE minutes (line TEXT)")
    before = contents(target)
    assert "--replace" in (await command("copy", source, target, status=1)).stderr
    assert contents(target) == before
    await command("copy", source, target, "--replace")
    assert contents(target) == contents(source)
    execute(target, "SELECT * FROM minutes")  # it was never ours to drop


@EITHER
def test_a_copy_that_is_interrupted_changes_nothing(new_database, kind):
    source = with_a_player(new_database("sqlite"), "new")
    target = with_a_player(new_database(kind), "old")
    before = contents(target)

    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    with (
        closing(Database(source)) as reading,
        closing(Database(target)) as writing,
        pytest.raises(KeyboardInterrupt),
    ):
        copy_database(reading, writing, press_ctrl_c, replace=True)
    assert contents(target) == before


@EITHER
async def test_a_database_that_a_server_is_using_is_not_overwritten(serve, new_database, kind):
    source, target = with_a_player(new_database("sqlite"), "new"), new_database(kind)
    server = await serve(target)
    guest = await server.guest()
    assert "stop it first" in (await command("copy", source, target, "--replace", status=1)).stderr
    await server.get(f"/api/players/{guest.id}")


async def test_wrong_databases_are_named(new_database, tmp_path):
    ours, missing, foreign = (new_database("sqlite") for _ in range(3))
    with_a_player(ours, "north")
    execute(foreign, "CREATE TABLE players (shirt INTEGER)")
    for source, target, cause in [
        (missing, ours, "does not exist"),
        (foreign, ours, "is not Samedeal's"),
        (ours, foreign, "another program's tables"),
        (ours, ours, "the same database"),
        ("club.db", ours, "must be sqlite:///FILE"),
    ]:
        assert cause in (await command("copy", source, target, "--replace", status=1)).stderr
    assert not (tmp_path / "new-1.db").exists()


def test_a_long_run_reports_every_two_seconds(capsys):
    now = 0
    report = Reporter(lambda: now)
    for now in range(1, 6):
        report(now * 1000, 8000)
    assert capsys.readouterr().err == " 25%  2,000 of 8,000 rows\n 50%  4,000 of 8,000 rows\n"
