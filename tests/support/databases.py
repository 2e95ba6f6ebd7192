"""Databases that a server starts on at once: migrated, and with a full pool of known deals."""

from contextlib import closing

from sqlalchemy import Engine, event, insert

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables import deals
from samedeal_server.race.record import pack_line
from tests.support.lines import KnownDeals
from tests.support.server import TEST_SETTINGS


def migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


def stocked(url):
    """Migrates the database and fills its pool, as a test's server would. Returns the URL."""
    prover, count = KnownDeals(), len(GRADES) * TEST_SETTINGS["pool_size"]
    rows = [
        {"game": game, "seed": deal.seed, "grade": deal.grade, "line": pack_line(deal.line)}
        for game in GAMES
        for deal in (prover.next_deal(game) for _ in range(count))
    ]
    with closing(Database(migrated(url))) as database, database.transaction(writes=True) as writing:
        writing.execute(insert(deals).values(state="pooled"), rows)
    return url


class _CompiledStatements(dict):
    """SQLAlchemy's keys begin with an engine's own dialect object. Here its name stands for it."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_compiled_statements():
    """Has all engines of this process share one cache, so that no test compiles a query again."""
    cache = _CompiledStatements()
    event.listen(Engine, "engine_connect", lambda it: it.execution_options(compiled_cache=cache))
