import gc
import logging
import shutil
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from argon2 import PasswordHasher

from samedeal_server.db import sqlite_file
from samedeal_server.features.accounts import passwords
from tests.support.process import ServerProcess
from tests.support.programs import installed, missing
from tests.support.server import LiveServer
from tests.support.storage.contents import execute
from tests.support.storage.databases import share_compiled_statements, stocked
from tests.support.storage.postgresql import PostgreSQL, find_programs
from tests.support.storage.redis import Redis
from tests.support.storage.reused_database import ReusedDatabase

TESTS = Path(__file__).parent


def pytest_configure(config):
    share_compiled_statements()


def pytest_collection_finish():
    """Keeps the garbage collector off the modules and tests, which last for the whole run."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_generate_tests(metafunc):
    """Runs a test that uses a database on each kind that its `databases` mark names.

    Without the mark, tests of the server and of upgrades run on both kinds, and others on SQLite.
    """
    if "database_kind" in metafunc.fixturenames:
        test = metafunc.definition
        if mark := test.get_closest_marker("databases"):
            kinds = mark.args
        elif test.path.relative_to(TESTS).parts[0] in ("server", "upgrade"):
            kinds = ("sqlite", "postgresql")
        else:
            kinds = ("sqlite",)
        metafunc.parametrize("database_kind", kinds)


@pytest.fixture(scope="session")
def postgresql():
    programs = find_programs()
    if programs is None:
        missing("PostgreSQL is not installed")
    cluster = PostgreSQL(programs)
    yield cluster
    cluster.discard()


@pytest.fixture
def redis():
    installed("redis-server")
    server = Redis()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "samedeal.db"
    stocked(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def reused_postgresql(postgresql):
    with closing(ReusedDatabase(postgresql)) as database:
        yield database


@pytest.fixture
def sqlite_url(tmp_path):
    """The URL of the test's SQLite file, which this fixture does not make."""
    return f"sqlite:///{tmp_path / 'samedeal.db'}"


@pytest.fixture
def empty_database_url(request, database_kind, sqlite_url):
    if database_kind == "sqlite":
        return sqlite_url
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def database_url(request, database_kind, sqlite_url):
    """A database of the test's own, with today's schema, a full pool and open dailies."""
    if database_kind == "postgresql":
        return request.getfixturevalue("reused_postgresql").reset()
    shutil.copy(request.getfixturevalue("sqlite_template"), sqlite_url.removeprefix("sqlite:///"))
    return sqlite_url


class CheapHasher(PasswordHasher):
    """Hashes at the lowest cost, and checks a stored hash of the real cost once for all tests."""

    verify = staticmethod(cache(PasswordHasher().verify))

    def __init__(self, **parameters):
        super().__init__(**parameters, time_cost=1, memory_cost=8)


@pytest.fixture(autouse=True)
def cheap_storage(request, monkeypatch):
    """Spares servers in this process the disk's syncs and most of the cost of a password's hash."""
    if not request.node.get_closest_marker("full_cost"):
        monkeypatch.setattr(sqlite_file, "_PRAGMAS", (*sqlite_file._PRAGMAS, "synchronous = OFF"))
        monkeypatch.setattr(passwords, "PasswordHasher", CheapHasher)


@pytest.fixture
async def serve(database_url, caplog):
    """`await serve(**settings)` gives a `LiveServer`. Any error that it logs fails the test.

    A server that is given a `prover` starts with an empty pool.
    """
    servers = []

    async def serve(url=database_url, **settings):
        if "prover" in settings:
            execute(url, "DELETE FROM deals WHERE state = 'pooled'")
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
