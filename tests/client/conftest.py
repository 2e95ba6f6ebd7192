import pytest

from samedeal_client import Connection
from tests.client.relay import relay_to
from tests.client.terminal.runner import Account
from tests.support.wire import source_of, waiting


@pytest.fixture
async def relay(server):
    async with relay_to(server.url) as relay:
        yield relay


@pytest.fixture
async def account(server, tmp_path, monkeypatch):
    account = Account(server.url, tmp_path / "home", monkeypatch)
    yield account
    await account.close()


@pytest.fixture
def bounded_waits(monkeypatch):
    """Makes `Connection.until` fail with the source of a condition that stays false."""
    until = Connection.until

    async def bounded(seat, condition):
        async with waiting(lambda: source_of(condition)):
            await until(seat, condition)

    monkeypatch.setattr(Connection, "until", bounded)
