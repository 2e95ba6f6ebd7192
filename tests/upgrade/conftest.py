from contextlib import closing

import pytest

from samedeal_server.db.database import Database
from tests.support.server import LiveServer
from tests.support.storage.contents import command
from tests.upgrade.stored import FOLDER, NOW, old_sqlite


@pytest.fixture
async def old_database(empty_database_url, sqlite_url, tmp_path):
    """The URL of a database with schema 0001 and the stored data. `copy` keeps the schema."""
    old_sqlite(tmp_path / "samedeal.db")
    if empty_database_url != sqlite_url:
        await command("copy", sqlite_url, empty_database_url)
    return empty_database_url


@pytest.fixture
async def restored_database(empty_database_url):
    await command("restore", FOLDER / "backup.sqlite", "--database", empty_database_url)
    return empty_database_url


@pytest.fixture(params=["old_database", "restored_database"])
def database_url(request, empty_database_url):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def upgraded(database_url):
    """Today's server on the stored data, at the moment when that was stored."""
    server = LiveServer(database_url, frozen=True)
    server.clock.step((NOW - server.clock.now()).total_seconds())
    yield await server.open()
    await server.close_wire()
    await server.stop()


@pytest.fixture
def database(empty_database_url):
    with closing(Database(empty_database_url)) as database:
        yield database
