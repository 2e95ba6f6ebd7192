import asyncio
import math

import pytest

from samedeal_server.rooms.cluster import leases


@pytest.fixture
def database_url(reused_postgresql):
    return reused_postgresql.reset()


@pytest.fixture
def start_nodes(redis, serve, monkeypatch):
    """They start at the same moment. Each has a clock of its own, which only the test moves on."""

    def start_nodes(count=2, **settings):
        if settings.get("frozen"):
            # An idle node whose clock stands still commits nothing, so it would be taken for dead.
            monkeypatch.setattr(leases, "LEASE_SECONDS", math.inf)
        return asyncio.gather(*(serve(redis=redis.url, **settings) for _ in range(count)))

    return start_nodes
