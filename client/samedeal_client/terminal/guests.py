"""Stores this user's guests for each server, in a file that only its owner can read."""

import os
import tempfile
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from samedeal_client.errors import ClientError
from samedeal_client.models import Guest


class GuestFile:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.path = home / "guests.json"

    @classmethod
    def from_environment(cls) -> Self:
        home = os.environ.get("SAMEDEAL_HOME")
        return cls(Path(home).expanduser() if home else user_data_path("samedeal", appauthor=False))

    def for_server(self, server: str) -> list[Guest]:
        """Returns a server's guests. The first one plays when no name is given."""
        with self._translating_errors():
            return self._read().get(_key(server), [])

    def save(self, server: str, guest: Guest, *, first: bool = False) -> None:
        with self._changing(server) as by_id:
            by_id[guest.id] = guest
            if first:
                by_id.move_to_end(guest.id, last=False)

    def forget(self, server: str, guest: Guest) -> None:
        with self._changing(server) as by_id:
            by_id.pop(guest.id, None)

    @contextmanager
    def lock_seat(self, guest: Guest, code: str) -> Iterator[bool]:
        """Locks a guest's seat, and yields False if another terminal here holds the lock."""
        with self._translating_errors():
            lock = self._lock("seat-" + sha256(f"{guest.id}:{code}".encode()).hexdigest()[:16])
            with suppress(Timeout):
                lock.acquire(blocking=False)
        try:
            yield lock.is_locked
        finally:
            if lock.is_locked:
                lock.release()
                with suppress(OSError):
                    Path(lock.lock_file).unlink()

    @contextmanager
    def _changing(self, server: str) -> Iterator[OrderedDict[str, Guest]]:
        with self._translating_errors(), self._lock("guests"):
            everyone = self._read()
            by_id = OrderedDict((each.id, each) for each in everyone.get(_key(server), []))
            yield by_id
            everyone[_key(server)] = list(by_id.values())
            # A temporary file is private from its first byte, and a crash leaves the old file.
            with tempfile.NamedTemporaryFile(dir=self._home, delete=False) as draft:
                draft.write(msgspec.json.format(msgspec.json.encode(everyone)))
            Path(draft.name).replace(self.path)

    def _lock(self, name: str) -> FileLock:
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._home / f"{name}.lock", mode=0o600)

    def _read(self) -> dict[str, list[Guest]]:
        if not self.path.exists():
            return {}
        return msgspec.json.decode(self.path.read_bytes(), type=dict[str, list[Guest]])

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except msgspec.DecodeError as error:
            raise ClientError(f"{self.path} is damaged ({error}): mend it or move it") from None
        except OSError as error:
            raise ClientError(
                f"cannot keep guests in {self._home} ({error.strerror}): set SAMEDEAL_HOME"
            ) from None


def _key(server: str) -> str:
    return server.replace("://localhost:", "://127.0.0.1:")
