"""Databases that a server starts on at once: migrated, and with a full pool of known deals."""

from contextlib import closing, suppress
from functools import cache

import psycopg
from msgspec.structs import asdict
from sqlalchemy import Engine, event, insert

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables import deals, metadata
from samedeal_server.race.record import pack_line
from tests.support.lines import KnownDeals
from tests.support.server import TEST_SETTINGS


def migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


def stocked(url):
    """Migrates the database and fills its pool, as a test's server would. Returns the URL."""
    with closing(Database(migrated(url))) as database, database.transaction(writes=True) as writing:
        writing.execute(insert(deals), _pooled_deals())
    return url


@cache
def _pooled_deals():
    prover, count = KnownDeals(), len(GRADES) * TEST_SETTINGS["pool_size"]
    proven = [prover.next_deal(game) for game in GAMES for _ in range(count)]
    return [asdict(deal) | {"line": pack_line(deal.line), "state": "pooled"} for deal in proven]


class ReusedDatabase:
    """A PostgreSQL database that serves test after test, since making one takes far longer."""

    # Any change to a table, its rights, its triggers or the schema's revision changes this.
    _FINGERPRINT = (
        "SELECT sum(xmin::text::bigint), (SELECT count(*) FROM pg_trigger), "
        "(SELECT max(xmin::text) FROM alembic_version) "
        "FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    )
    _EMPTY = ";".join(
        [
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()",
            "SET session_replication_role = replica",  # This turns foreign keys off.
            *(f"DELETE FROM {table}" for table in metadata.tables),
            "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'",
        ]
    )

    def __init__(self, postgresql):
        self._postgresql = postgresql
        self._template = migrated(postgresql.new_database()).rpartition("/")[2]
        self._replace()

    def reset(self):
        """Returns the URL of a database that is as `stocked` leaves a new one."""
        with psycopg.connect(self._url) as connection:
            if self._fingerprint_of(connection) == self._fingerprint:
                connection.execute(self._EMPTY)
                rows = _pooled_deals()
                with connection.cursor().copy(f"COPY deals ({','.join(rows[0])}) FROM STDIN") as to:
                    for row in rows:
                        to.write_row(list(row.values()))
                return self._url
        self._replace()
        return self.reset()

    def _replace(self):
        self._url = self._postgresql.new_database(f"TEMPLATE {self._template}")
        with psycopg.connect(self._url) as connection:
            self._fingerprint = self._fingerprint_of(connection)

    def _fingerprint_of(self, connection):
        with suppress(psycopg.errors.UndefinedTable):
            return connection.execute(self._FINGERPRINT).fetchone()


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
