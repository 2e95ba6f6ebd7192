"""A PostgreSQL database that serves test after test, on sessions that stay open.

Making a database, and the ten sessions that a server opens on it, costs more than most tests do.
Tests of connecting itself use a new database, to which none of this applies.
"""

from collections import deque
from contextlib import closing, suppress

import psycopg
from sqlalchemy import Engine, event, make_url

from samedeal_server.db.tables import metadata
from tests.support.storage.databases import stocked

# Any change to a table, its rights, its triggers or the schema's revision changes this.
_FINGERPRINT = (
    "SELECT sum(xmin::text::bigint), (SELECT count(*) FROM pg_trigger), "
    "(SELECT max(xmin::text) FROM alembic_version) "
    "FROM pg_class WHERE relnamespace = 'public'::regnamespace"
)
_END_OTHER_SESSIONS = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
    "WHERE datname = current_database() AND pid <> pg_backend_pid() AND pid <> ALL(%s::int[])"
)
_EMPTY = ";".join(
    [
        "SET LOCAL session_replication_role = replica",  # This turns foreign keys off.
        *(f"DELETE FROM {table}" for table in metadata.tables),
        "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'",
    ]
)


class _Session(psycopg.Connection):
    """Closing it releases all that the end of a session would, and keeps it for the next user."""

    def close(self):
        if self.clear():
            self.idle.append(self)

    def clear(self):
        """Returns whether the session is still alive."""
        try:
            self.rollback()
            self.execute("RESET ALL; SELECT pg_advisory_unlock_all()")
            self.commit()
        except psycopg.Error:
            self.end()
        return not self.closed

    def end(self):
        super().close()


class ReusedDatabase:
    def __init__(self, postgresql):
        self._postgresql, url = postgresql, stocked(postgresql.new_database())
        self._template, self._rows = make_url(url).database, {}
        with psycopg.connect(url) as connection:
            for table in ("deals", "challenges"):
                with connection.cursor().copy(f"COPY {table} TO STDOUT") as rows:
                    self._rows[table] = b"".join(rows)
        self._idle = deque()
        self._replace()
        event.listen(Engine, "do_connect", self._connect_engine)

    def reset(self):
        """Returns the URL of a database that is as `stocked` leaves a new one."""
        with closing(self._session()) as session:
            session.execute(_END_OTHER_SESSIONS, [[idle.info.backend_pid for idle in self._idle]])
            if _fingerprint_of(session) == self._fingerprint:
                session.execute(_EMPTY)
                for table, rows in self._rows.items():
                    with session.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                        copy.write(rows)
                    session.execute(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")
                session.commit()
                return self._url
        self._replace()
        return self.reset()

    def close(self):
        while self._idle:
            self._idle.pop().end()

    def _replace(self):
        self.close()
        self._url = self._postgresql.new_database(f"TEMPLATE {self._template}")
        self._idle = deque()  # A session of the last database must not come back to this one.
        with closing(self._session()) as session:
            self._fingerprint = _fingerprint_of(session)

    def _connect_engine(self, _dialect, _record, _arguments, options):
        """Returns None, which has the engine connect as usual, for any other database."""
        ours = make_url(self._url)
        is_ours = (options.get("port"), options.get("dbname")) == (ours.port, ours.database)
        return self._session() if is_ours else None

    def _session(self):
        with suppress(IndexError):
            while not (session := self._idle.pop()).clear():
                pass
            return session
        session = _Session.connect(self._url)
        session.idle = self._idle
        return session


def _fingerprint_of(session):
    with suppress(psycopg.errors.UndefinedTable):
        return session.execute(_FINGERPRINT).fetchone()
