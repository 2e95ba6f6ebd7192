import pytest

from samedeal_server.storage.database import Database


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
