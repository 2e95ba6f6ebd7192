"""A prepared read gives what the plain query gives, on both databases."""

import pytest
from sqlalchemy import insert, literal, select

from samedeal_server.db.reads import PreparedRead, one_of, opaque
from samedeal_server.db.tables.base import Instant
from samedeal_server.db.tables.players import players
from tests.support.clock import NOON

AWKWARD = """it's "100%" a :name, {b}"""
IDS = ["north", AWKWARD, "Юг"]
QUERY = (
    select(*players.c["id", "seen_at", "bot_account"], literal(AWKWARD).label("constant"))
    .where(one_of(players.c.id, "ids"), players.c.seen_at >= opaque("since", Instant))
    .order_by(players.c.id)
)


@pytest.fixture
async def read(server):
    joined = insert(players).values(created_at=NOON, seen_at=NOON)
    await server.database.write(lambda c: c.execute(joined, [{"id": p, "name": p} for p in IDS]))
    return server.database.read


async def test_constants_lists_and_types_survive_being_prepared(read):
    prepared = PreparedRead(QUERY)

    def both_ways(connection, ids):
        asked = {"ids": ids, "since": NOON}
        return prepared.run(connection, asked).all(), connection.execute(QUERY, asked).all()

    for ids in ([], IDS[1:2], [*IDS, "nobody"]):
        found, plain = await read(both_ways, ids)
        assert found == plain
        assert set(found) == {(id_, NOON, False, AWKWARD) for id_ in ids if id_ in IDS}
