import pytest

from tests.client.relay import relay_to
from tests.client.terminal.runner import Account


@pytest.fixture
async def relay(server):
    async with relay_to(server.url) as relay:
        yield relay


@pytest.fixture
async def account(server, tmp_path, monkeypatch):
    account = Account(server.url, tmp_path / "home", monkeypatch)
    yield account
    await account.close()
