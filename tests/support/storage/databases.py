"""Databases that a server starts on at once: migrated, with a full pool and open dailies."""

from contextlib import closing

from msgspec.structs import replace
from sqlalchemy import Engine, delete, event

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.nodes import nodes
from samedeal_server.features.challenges.queries import add_daily
from samedeal_server.features.deals.queries import add_deal
from samedeal_server.rooms.store.nodes import begin_alone
from tests.support.clock import NOON
from tests.support.lines import KnownDeals
from tests.support.server import TEST_SETTINGS


def migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


def stocked(url):
    """Leaves the database as a test's server would once it has started, and returns the URL."""
    prover, count = KnownDeals(), len(GRADES) * TEST_SETTINGS["pool_size"]
    with closing(Database(migrated(url))) as database, database.transaction(writes=True) as writing:
        node = begin_alone(writing)
        for game in GAMES:
            for _ in range(count):
                add_deal(writing, node, prover.next_deal(game))
            daily = add_deal(writing, node, replace(prover.next_deal(game), grade="medium"))
            add_daily(writing, node, game, daily.pool_id, NOON)
        writing.execute(delete(nodes))
    return url


class _CompiledStatements(dict):
    """SQLAlchemy's keys begin with an engine's own dialect object. Here its name stands for it."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_compiled_statements():
    """Has all engines of this process share one cache, so that no test compiles a query again."""
    shared = _CompiledStatements()
    event.listen(Engine, "engine_connect", lambda it: it.execution_options(compiled_cache=shared))
