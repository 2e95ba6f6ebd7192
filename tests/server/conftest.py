import pytest

from samedeal_server.storage.database import Database
from tests.support.clock import MovableClock
from tests.support.raw_socket import Peers


@pytest.fixture
def database_url(either_database_url):
    return either_database_url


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
