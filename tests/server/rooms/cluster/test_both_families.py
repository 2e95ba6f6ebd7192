import socket

import pytest


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="there is no IPv6")
@pytest.mark.slow
async def test_workers_on_any_ipv6_address_answer_in_both_families(launch, redis):
    server = await launch(host="::", workers=2, redis=redis.url)
    for url in (server.url, f"http://[::1]:{server.settings['port']}"):
        server.url = url
        for _ in range(10):  # the kernel picks the worker
            await server.get("/healthz")
