"""Writes and restores backups. A backup is a SQLite file, whichever database it came from."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import IO

from sqlalchemy import URL, Connection, delete, exists, func, select, update

from samedeal_server.db.checks import check_current, check_readable
from samedeal_server.db.copying import Progress, copy_database
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables import metadata
from samedeal_server.db.tables.races import challenges, deals, races
from samedeal_server.db.tables.tournaments import tournament_races


def write_backup(source: Database, path: Path, progress: Progress) -> int:
    """Copies the database into a new file, and returns the number of rows."""
    path.touch(0o600, exist_ok=False)  # It will hold deals that are still secret.
    with closing(_database_at(path)) as backup:
        return copy_database(source, backup, progress, replace=False)


def check_backup(path: Path, rows: int) -> None:
    """Reads every page of a new backup, and tries out what a restore would change in it."""
    with closing(_database_at(path)) as backup:
        try:
            check_current(backup, writes=False)
            with backup.transaction(writes=True) as connection:
                fault = _fault_in(connection, rows)
                connection.rollback()
        except StorageError as error:
            fault = _of_backup(error, backup)
    if fault:
        raise StorageError(f"it did not pass its check ({fault}); check the disk")


def _fault_in(connection: Connection, rows: int) -> str | None:
    if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
        return "the file is damaged"
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        return f"a row of {orphan.table} refers to a missing one of {orphan.parent}"
    counts = (select(func.count()).select_from(table) for table in metadata.tables.values())
    if (found := sum(connection.execute(count).scalar_one() for count in counts)) != rows:
        return f"it has {found:,} rows instead of {rows:,}"
    _discard_unshown_deals(connection)
    return None


def restore_backup(
    backup: IO[bytes], target: Database, scratch: Path, progress: Progress, *, replace: bool
) -> int:
    """Restores from a copy made at `scratch`, and returns the number of rows."""
    with scratch.open("xb") as file:
        shutil.copyfileobj(backup, file)
    with closing(_database_at(scratch)) as source:
        try:
            check_readable(source)
            migrate(source)
            with source.transaction(writes=True) as connection:
                _discard_unshown_deals(connection)
            return copy_database(source, target, progress, replace=replace)
        except StorageError as error:
            if str(source) not in str(error):
                raise
            raise StorageError(_of_backup(error, source)) from None


def _discard_unshown_deals(connection: Connection) -> None:
    """Deletes the deals that were still secret, since they may have been published by now."""
    started = exists().where(races.c.challenge_id == challenges.c.id, races.c.status != "lobby")
    unshown = select(challenges.c.id, challenges.c.deal_id).filter_by(state="open").where(~started)
    for challenge_id, deal_id in connection.execute(unshown).all():
        connection.execute(delete(races).filter_by(challenge_id=challenge_id))
        connection.execute(delete(challenges).filter_by(id=challenge_id))
        connection.execute(delete(deals).filter_by(id=deal_id))
    # A tournament's lobby that has no deal takes one from the pool when it starts.
    in_lobby = (races.c.kind == "tournament") & (races.c.status == "lobby")
    of_lobbies = deals.c.id.in_(select(races.c.deal_id).where(in_lobby))
    connection.execute(update(deals).where(of_lobbies).values(state="reserved"))
    # The deal of a lobby that has just expired would go back to the reserve.
    expired = select(tournament_races.c.deal_id).filter_by(state="lobby", race_id=None)
    of_expired = deals.c.id.in_(expired.where(tournament_races.c.showed_up.is_not(None)))
    connection.execute(update(deals).where(of_expired).values(state="reserved"))
    connection.execute(update(races).where(in_lobby).values(deal_id=None))
    connection.execute(delete(deals).where(deals.c.state.in_(("pooled", "reserved"))))


def _of_backup(error: StorageError, backup: Database) -> str:
    """Leaves out the temporary file's name, and a remedy that is meant for a database in use."""
    return str(error).replace(str(backup), "in the backup").partition(";")[0]


def _database_at(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)))
