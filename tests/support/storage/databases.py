"""Databases that a server starts on at once: migrated, with a full pool and open dailies."""

from contextlib import closing, suppress

import psycopg
from msgspec.structs import replace
from sqlalchemy import Engine, delete, event

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables import metadata, nodes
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
        self._postgresql, url = postgresql, stocked(postgresql.new_database())
        self._template, self._rows = url.rpartition("/")[2], {}
        with psycopg.connect(url) as connection:
            for table in ("deals", "challenges"):
                with connection.cursor().copy(f"COPY {table} TO STDOUT") as rows:
                    self._rows[table] = b"".join(rows)
        self._replace()

    def reset(self):
        """Returns the URL of a database that is as `stocked` leaves a new one."""
        with psycopg.connect(self._url) as connection:
            if self._fingerprint_of(connection) == self._fingerprint:
                connection.execute(self._EMPTY)
                for table, rows in self._rows.items():
                    with connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                        copy.write(rows)
                    connection.execute(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")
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
