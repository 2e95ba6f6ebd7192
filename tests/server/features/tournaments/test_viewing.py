"""The read of a tournament that its viewers share."""

import asyncio
import gc

import pytest

from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.features.tournaments.store.details import details_of
from tests.support.features.tournaments import new_cup

pytestmark = pytest.mark.databases("sqlite")


async def test_a_read_that_fails_after_its_viewer_has_left_is_forgotten(still, monkeypatch):
    cup = await new_cup(still, await still.guest("North"), start=False)
    tournaments = still.services[Tournaments]
    has_begun, may_fail, has_failed = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def fail_once(query, *args, read=still.database.read, **kwargs):
        if query is not details_of or has_begun.is_set():
            return await read(query, *args, **kwargs)
        has_begun.set()
        await may_fail.wait()
        has_failed.set()
        raise DatabaseUnavailable("the database is away")

    monkeypatch.setattr(still.database, "read", fail_once)
    still.clock.advance(2)
    viewing = asyncio.create_task(tournaments.view(cup.id, None))
    await has_begun.wait()
    viewing.cancel()
    await asyncio.wait([viewing])
    may_fail.set()
    await has_failed.wait()

    assert (await still.get(cup.path))["name"] == "Cup"
    del viewing
    gc.collect()  # An error that nobody retrieved is logged now, which fails the test.
