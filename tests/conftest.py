import logging

import pytest

from tests.support.postgresql import PostgreSQL, find_programs
from tests.support.process import ServerProcess
from tests.support.programs import missing
from tests.support.server import LiveServer


@pytest.fixture(scope="session")
def postgresql():
    programs = find_programs()
    if programs is None:
        missing("PostgreSQL is not installed")
    cluster = PostgreSQL(programs)
    yield cluster
    cluster.discard()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'samedeal.db'}"


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database_url(request, sqlite_url):
    if request.param == "sqlite":
        return sqlite_url
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def database_url(sqlite_url):
    """The server's own tests replace this with both kinds."""
    return sqlite_url


@pytest.fixture
async def serve(database_url, caplog):
    """`await serve(**settings)` gives a `LiveServer`. Any error that it logs fails the test."""
    servers = []

    async def serve(url=database_url, **settings):
        servers.append(LiveServer(url, **settings))
        return await servers[-1].open()

    yield serve
    for server in servers:
        await server.close_wire()
        await server.stop()
    logged = [*caplog.get_records("call"), *caplog.records]
    assert [record.getMessage() for record in logged if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def server(serve):
    return await serve()


@pytest.fixture
async def launch(database_url):
    """`await launch(**settings)` gives a `ServerProcess`, which must print no traceback."""
    processes = []

    async def launch(url=database_url, **settings):
        processes.append(ServerProcess(url, **settings))
        return await processes[-1].open()

    yield launch
    outputs = [process.output for process in processes]
    for process in processes:
        await process.discard()
    assert not any("Traceback" in output for output in outputs), outputs
