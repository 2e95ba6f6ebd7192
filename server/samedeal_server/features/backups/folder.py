"""Adds a checked backup to the backup folder, and deletes the ones that have expired."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Final

import filelock

from samedeal_server.db.backups import check_backup, write_backup
from samedeal_server.db.checks import check_readable
from samedeal_server.db.copying import Progress
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.disk import MEGABYTE, database_bytes
from samedeal_server.db.sqlite_file import move_durably
from samedeal_server.features.backups.rules import BackupJob, BackupName, BackupState, Schedule
from samedeal_server.settings import Settings

_DRAFTS: Final = ".samedeal-draft"
_LOCK: Final = ".samedeal-lock"
_LEAST_FREE: Final = 10 * MEGABYTE
_SYNC_EVERY: Final = 4 * MEGABYTE


def schedule_of(settings: Settings) -> Schedule:
    return Schedule(timedelta(hours=settings.backup_hours), settings.backup_keep)


def job_for(settings: Settings, folder: Path, state: BackupState, now: datetime) -> BackupJob:
    name = BackupName(now.replace(microsecond=0), state.database_id)
    schedule = schedule_of(settings)
    return BackupJob(settings.database, str(folder), name, schedule, settings.disk_reserve_mb)


def backups_in(folder: Path) -> list[BackupName]:
    """Lists the automatic backups, oldest first. A folder that cannot be read has none."""
    with suppress(OSError):
        return sorted(filter(None, (BackupName.parse(path.name) for path in folder.iterdir())))
    return []


def add_backup(job: BackupJob, progress: Progress) -> int:
    """Returns the backup's size. It gets its name only once it is whole, checked and on disk."""
    folder, name = Path(job.folder), job.name
    with suppress(OSError):  # The next line names the remedy.
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not folder.is_dir() or not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise StorageError(
            f"the server's user may not write in a folder {folder}; change its owner, or set "
            "SAMEDEAL_BACKUP_FOLDER"
        )
    with _drafts(folder) as drafts, closing(Database(job.database)) as source:
        check_readable(source)
        drafts.mkdir(0o700)
        draft = drafts / "backup"
        guard = _DiskGuard(source, draft, job.reserve_mb, progress)
        guard.require_room(_expected_bytes(source, folder, name))
        check_backup(draft, write_backup(source, draft, guard))
        size = draft.stat().st_size
        move_durably(draft, folder / str(name))
        for expired in job.schedule.expired(backups_in(folder), name):
            (folder / str(expired)).unlink(missing_ok=True)
    return size


def remove_abandoned_draft(folder: Path) -> None:
    """Removes what a killed process left, unless a backup is being made."""
    with suppress(OSError):  # This includes the lock's timeout.
        if (folder / _DRAFTS).exists():
            with _drafts(folder, wait_seconds=0):
                pass


@contextmanager
def _drafts(folder: Path, wait_seconds: float = -1) -> Iterator[Path]:
    """Locks the folder and yields the path for drafts, which is cleared before and after."""
    drafts = folder / _DRAFTS
    with filelock.FileLock(folder / _LOCK, timeout=wait_seconds, mode=0o600):
        shutil.rmtree(drafts, ignore_errors=True)
        try:
            yield drafts
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def _expected_bytes(source: Database, folder: Path, name: BackupName) -> int:
    """Goes by the last backup too, since PostgreSQL's own size is far above a backup's."""
    own = [each for each in backups_in(folder) if each.database_id == name.database_id]
    with source.transaction(writes=False) as connection:
        whole = database_bytes(connection)
    return min(whole, (folder / str(own[-1])).stat().st_size) if own else whole


class _DiskGuard:
    """Follows a backup's progress, and stops it before a disk is nearly full."""

    def __init__(self, source: Database, draft: Path, reserve_mb: int, progress: Progress) -> None:
        self._draft, self._progress, self._synced = draft, progress, 0
        self._folder = draft.parent.parent
        # The disk may be the database's too, where new races are refused below the reserve.
        self._least = max(2 * reserve_mb * MEGABYTE, _LEAST_FREE)
        self._floors = [(self._folder, self._least)]
        if source.file:
            # SQLite's log grows for as long as the backup reads. A database that is already short
            # of room needs its backup all the more, so it may use half of what is left.
            beside = source.file.companion("").parent
            self._floors.append((beside, min(self._least, shutil.disk_usage(beside).free // 2)))

    def require_room(self, size: int) -> None:
        if (free := shutil.disk_usage(self._folder).free) < size + self._least:
            raise StorageError(
                f"{self._folder} has {free // MEGABYTE:,} MB free, and a backup needs about "
                f"{-(-size // MEGABYTE):,} MB and leaves {self._least // MEGABYTE:,} MB; "
                "make room there"
            )

    def __call__(self, done: int, total: int) -> None:
        for folder, floor in self._floors:
            if shutil.disk_usage(folder).free < floor:
                raise StorageError(
                    f"less than {floor // MEGABYTE:,} MB were left in {folder}; make room there"
                )
        # A move's commit would have to wait behind one large write at the end.
        if (size := self._draft.stat().st_size) >= self._synced + _SYNC_EVERY:
            with self._draft.open("r+b") as file:
                os.fsync(file.fileno())
            self._synced = size
        self._progress(done, total)
