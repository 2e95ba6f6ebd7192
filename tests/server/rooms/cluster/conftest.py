import asyncio

import pytest


@pytest.fixture
def database_url(reused_postgresql):
    return reused_postgresql.reset()


@pytest.fixture
def start_nodes(redis, serve):
    """They start at the same moment. Each has a clock of its own, which only the test moves on."""

    def start_nodes(count=2, **settings):
        return asyncio.gather(*(serve(redis=redis.url, **settings) for _ in range(count)))

    return start_nodes
