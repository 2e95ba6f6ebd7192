import asyncio
import inspect

import pytest

from samedeal_client import Connection
from tests.client.relay import relay_to
from tests.client.terminal.runner import Account
from tests.support.wire import PATIENCE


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
        try:
            async with asyncio.timeout(PATIENCE):
                await until(seat, condition)
        except TimeoutError:
            raise AssertionError(f"timed out in: {inspect.getsource(condition).strip()}") from None

    monkeypatch.setattr(Connection, "until", bounded)
