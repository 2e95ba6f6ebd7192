"""The journal on a real database whose commits the test lets through one at a time."""

import asyncio
from contextlib import closing

import pytest

from samedeal_server.common.failures import Failures
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import Database
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.schema import migrate
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.store.nodes import begin_alone
from samedeal_server.rooms.store.result_hooks import ResultHooks
from tests.support.clock import MovableClock
from tests.support.failures import failures_counted
from tests.support.wire import eventually


class GatedDatabase(Database):
    def __init__(self, url):
        super().__init__(url)
        self.commits = asyncio.Queue()

    async def write_next(self, query):
        self.commits.put_nowait(gate := asyncio.Event())
        await gate.wait()
        return await super().write_next(query)


@pytest.fixture
async def journal_and_commits(sqlite_url):
    with closing(GatedDatabase(sqlite_url)) as database:
        migrate(database)
        with database.transaction(writes=True) as connection:
            node = begin_alone(connection)
        clock, metrics = MovableClock(), Metrics()
        hooks = ResultHooks(Hooks([]), Failures(clock, metrics))
        journal = Journal(database, node, clock, metrics, hooks)
        running = asyncio.create_task(journal.run())
        yield journal, database.commits
        running.cancel()


async def test_each_word_waits_for_all_that_was_logged_before_it(journal_and_commits):
    (journal, commits), said = journal_and_commits, []
    journal.after_commit(said.append, "at once")
    journal.tick()
    first = await commits.get()
    journal.after_commit(said.append, "after the first")
    journal.tick()
    journal.after_commit(said.append, "after the second")
    assert said == ["at once"]

    first.set()
    await eventually(lambda: journal.committed == 1)
    journal.after_commit(said.append, "after the second too")
    assert said == ["at once", "after the first"]
    (await commits.get()).set()
    await journal.stored()
    assert said[2:] == ["after the second", "after the second too"]


async def test_a_callback_that_raises_stops_neither_the_others_nor_the_journal(journal_and_commits):
    (journal, commits), said = journal_and_commits, []
    journal.tick()
    journal.after_commit(int, "not a number")
    journal.after_commit(said.append, "stored")
    (await commits.get()).set()
    await journal.stored()
    assert said == ["stored"]
    assert failures_counted(journal.metrics, "room") == 1
