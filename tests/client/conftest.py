import pytest

from tests.client.relay import relay_to
from tests.client.terminal.runner import Account


@pytest.fixture
async def relay(server):
    async with relay_to(server.url) as relay:
        yield relay


@pytest.fixture
async def account(server, tmp_path):
    account = Account(server.url, tmp_path / "home")
    yield account
    for process in account.processes:
        if process.returncode is None:
            process.kill()
            await process.communicate()
