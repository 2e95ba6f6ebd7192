import asyncio

import pytest
from sqlalchemy import event, select, text

from samedeal_server.common.errors import ApiError
from samedeal_server.db.batcher import QueryBatcher
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.players import players
from samedeal_server.features.players.queries import add_guest
from tests.support.clock import NOON
from tests.support.wire import eventually


def names(connection):
    return sorted(connection.scalars(select(players.c.name)))


def add_and_refuse(connection):
    add_guest(connection, "Refused", NOON)
    raise ApiError("bad_name", "no")


async def test_writes_that_come_together_share_a_commit(database):
    migrate(database)
    commits = []
    event.listen(database.engine, "commit", commits.append)
    added = await asyncio.gather(*(database.quick_write(add_guest, n, NOON) for n in "ABCDE"))
    assert ([player.name for player, _ in added], len(commits)) == (list("ABCDE"), 1)


async def test_one_that_fails_leaves_nothing_and_costs_the_others_nothing(database):
    migrate(database)
    first, refused, last = await asyncio.gather(
        database.quick_write(add_guest, "First", NOON),
        database.quick_write(add_and_refuse),
        database.quick_write(add_guest, "Last", NOON),
        return_exceptions=True,
    )
    stored = await database.read(lambda connection: set(connection.scalars(select(players.c.id))))
    assert (stored, refused.code) == ({first[0].id, last[0].id}, "bad_name")


async def test_writes_whose_commit_is_in_doubt_are_not_made_again(database):
    async def lose_the_answer(query):
        await database.write(query)
        raise DatabaseUnavailable("the line was cut")

    migrate(database)
    write = QueryBatcher(lose_the_answer, DatabaseUnavailable)
    answers = await asyncio.gather(
        *(write(add_guest, name, NOON) for name in "AB"), return_exceptions=True
    )
    assert [type(answer) for answer in answers] == [DatabaseUnavailable] * 2
    assert await database.read(names) == ["A", "B"]


async def test_a_write_that_nobody_waits_for_any_more_is_not_made(database):
    migrate(database)
    given_up, kept = (asyncio.create_task(database.quick_write(add_guest, n, NOON)) for n in "AB")
    await asyncio.sleep(0)
    given_up.cancel()
    await kept
    assert await database.read(names) == ["B"]


async def test_a_merged_query_is_asked_once_and_each_gets_their_own_answer(database):
    asked = []

    def doubled(connection, keys):
        asked.append(keys)
        return [2 * key for key in keys]

    read = database.quick_read
    answers = await asyncio.gather(
        read.merged(doubled, 1), read(lambda connection: "other"), read.merged(doubled, 2)
    )
    assert (answers, asked) == ([2, "other", 4], [[1, 2]])


@pytest.mark.databases("postgresql")
async def test_a_quick_read_outlives_its_connection_and_leaves_no_transaction_open(database):
    def backend(connection):
        return connection.scalar(text("SELECT pg_backend_pid()"))

    def state_before_ending(connection, pid):
        end = "SELECT state, pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = :pid"
        return connection.scalar(text(end), {"pid": pid})

    async def has_moved_from(pid):
        return await database.quick_read(backend) != pid

    first = await database.quick_read(backend)
    assert await database.read(state_before_ending, first) == "idle"
    await eventually(lambda: has_moved_from(first))
