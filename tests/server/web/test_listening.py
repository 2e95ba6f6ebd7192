import re
import socket

import aiohttp
import pytest

from tests.support.wire import eventually

pytestmark = [
    pytest.mark.databases("sqlite"),
    pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="there is no IPv6"),
]


@pytest.mark.parametrize("host", ["::", "[::]", "::0"])
async def test_any_ipv6_address_answers_in_both_families_and_at_each_printed_link(launch, host):
    server = await launch(host=host)
    shared = await server.get("/api/session")
    await eventually(lambda: not shared["share_url"] or shared["share_url"] in server.output)
    links = re.findall(r"http://\S+", server.output)
    async with aiohttp.ClientSession() as session:
        for link in [*links, f"http://[::1]:{server.settings['port']}"]:
            async with session.get(link) as response:
                assert response.status == 200
    assert "Only this machine" not in server.output
