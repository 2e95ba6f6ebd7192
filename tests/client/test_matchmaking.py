import asyncio

from samedeal_client import Client
from tests.support.features.matches import matched
from tests.support.wire import eventually


async def test_the_queue_is_joined_again_after_a_restart(server):
    client = Client(server.url)
    await client.sign_up("North")
    finding = asyncio.create_task(client.find_match("freecell"))
    await eventually(lambda: server.sql("SELECT 1 FROM tickets"))
    await server.restart()
    code, _ = await matched(server, await server.guest())
    assert await finding == code
