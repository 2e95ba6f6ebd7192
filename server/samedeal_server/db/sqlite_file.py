"""Opens, watches and backs up the files of a SQLite database.

SQLite goes on committing to a file that has been deleted, moved or replaced, and a new connection
makes an empty one in its place. So only the first connection may make the file, and after each
commit a server checks that the names still lead to the files that it has open.
"""

import glob
import itertools
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Final

from samedeal_server.db.tables import UNCOPIED_TABLES

_BUSY_SECONDS: Final = 10
# On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore `fullfsync`.
_PRAGMAS: Final = (
    "synchronous = FULL",
    "fullfsync = ON",
    "checkpoint_fullfsync = ON",
    "foreign_keys = ON",
    "journal_size_limit = 16000000",  # The log grows during a backup, and would never shrink.
)


class SQLiteFile:
    def __init__(self, name: str) -> None:
        self.path = Path(name).expanduser().absolute()
        self.loss: str | None = None
        """Says what has happened to a watched file, once that is noticed."""
        self._may_create = True
        self._rescue_stem = self.path.parent / f"rescued-{self.path.stem}"
        self._watcher: sqlite3.Connection | None = None
        self._inodes: dict[Path, int] = {}

    def companion(self, suffix: str) -> Path:
        """Returns a path such as the `-wal` file's, which is beside the target of a link."""
        return Path(f"{self.path.resolve()}{suffix}")

    def connect(self) -> sqlite3.Connection:
        self.check_in_place()
        if self._may_create and not self.path.exists():
            self.path.touch(0o600)  # It will hold deals that are still secret.
        self._may_create = False
        return _connect(self.path)

    def watch(self) -> None:
        """Keeps the files open until `close`, so that no other file can get their inode numbers."""
        self._watcher = self.connect()
        self._watcher.execute("PRAGMA schema_version")  # A first read opens the other two files.
        paths = [self.path, *filter(Path.exists, map(self.companion, ("-wal", "-shm")))]
        self._inodes = {path: path.stat().st_ino for path in paths}

    def check_in_place(self) -> None:
        for path, inode in self._inodes.items():
            try:
                if path.stat().st_ino != inode:
                    self.loss = self.loss or f"{path} was replaced"
            except OSError:
                self.loss = self.loss or f"{path} was deleted or moved"
        if self.loss:
            raise sqlite3.OperationalError(self.loss)

    def rescue(self) -> Path:
        """Backs up the watched files, which can be read for as long as they are open."""
        assert self._watcher is not None
        # A moved file would lack the commits in its -wal file, and they would corrupt a new one.
        self._watcher.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return _back_up(self._watcher, self._rescue_stem)

    def last_rescue(self) -> Path | None:
        folder, pattern = self.path.parent, f"{glob.escape(self._rescue_stem.name)}.*backup"
        rescues = folder.glob(pattern) if os.access(folder, os.R_OK | os.X_OK) else []
        return max(rescues, key=os.path.getmtime, default=None)

    def back_up(self, label: str) -> Path:
        """Makes an exact copy beside the file, and returns its path."""
        with closing(self.connect()) as source:
            return _back_up(source, self.companion(f".{label}"))

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()


def move_durably(source: Path, target: Path) -> None:
    """Renames a file so that the new name outlasts a power cut."""
    source.replace(target)
    if sys.platform == "win32":
        return  # A folder cannot be opened there.
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        if sys.platform == "darwin":
            import fcntl

            fcntl.fcntl(folder, fcntl.F_FULLFSYNC)
        else:
            os.fsync(folder)
    finally:
        os.close(folder)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=rw",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,  # `Database.transaction` says BEGIN itself.
        check_same_thread=False,
    )
    try:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()  # Otherwise its -wal and -shm files stay beside a damaged database.
        raise
    return connection


def _back_up(source: sqlite3.Connection, stem: Path) -> Path:
    """Writes STEM.backup whole or not at all. If that exists, it is STEM.2.backup and so on."""
    numbered = (Path(f"{stem}.{number}.backup") for number in itertools.count(2))
    names = itertools.chain([Path(f"{stem}.backup")], numbered)
    target = next(name for name in names if not os.path.lexists(name))
    draft = Path(f"{stem}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(_connect(draft)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            _erase_uncopied(copy)
        move_durably(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    return target


def _erase_uncopied(copy: sqlite3.Connection) -> None:
    names = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    if uncopied := UNCOPIED_TABLES & names:
        for name in uncopied:
            copy.execute(f"DELETE FROM {name}")
        copy.commit()
        copy.execute("VACUUM")  # Deleted rows would stay readable in the free pages.
