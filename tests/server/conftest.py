import itertools

import pytest

from samedeal_server.db.database import Database
from tests.support.clock import MovableClock
from tests.support.raw_socket import Peers


@pytest.fixture
async def still(serve):
    """A server on which time passes only when the test says so."""
    return await serve(frozen=True)


@pytest.fixture
def database(database_url):
    """A way into the database beside any server."""
    database = Database(database_url)
    yield database
    database.close()


@pytest.fixture
async def peers():
    peers = Peers()
    yield peers
    peers.close()


@pytest.fixture
def network_clock(monkeypatch):
    """The clock of the connections' deadlines, for servers that start after this. It is frozen."""
    clock = MovableClock(frozen=True)
    monkeypatch.setattr("samedeal_server.web.server.Clock", lambda: clock)
    return clock


@pytest.fixture
def new_database(request, tmp_path):
    """`new_database(kind)` gives the URL of an empty one."""
    numbers = itertools.count()

    def new_database(kind):
        if kind == "sqlite":
            return f"sqlite:///{tmp_path / f'new-{next(numbers)}.db'}"
        return request.getfixturevalue("postgresql").new_database()

    return new_database
