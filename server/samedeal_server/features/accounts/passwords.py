"""Hashes passwords, in threads of their own so that neither races nor queries wait for it."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from samedeal_server.common.errors import ApiError

T = TypeVar("T")

MIN_LENGTH: Final = 8
MAX_LENGTH: Final = 256
MAX_WAITING: Final = 100
_THREADS: Final = 2  # Each thread takes 64 MB while it hashes.


class Passwords:
    def __init__(self) -> None:
        self._hasher = PasswordHasher(parallelism=1)
        self._threads = ThreadPoolExecutor(_THREADS, "passwords")
        self._waiting = 0

    async def hash(self, password: str, name: str) -> str:
        """Returns the hash, or refuses a password that the player called `name` may not choose."""
        if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
            raise ApiError(
                "bad_password",
                f"a password has {MIN_LENGTH} to {MAX_LENGTH} characters, not {len(password)}",
            )
        if password.strip().casefold() == name.casefold():
            raise ApiError("bad_password", "a password cannot be your name")
        return await self._run(lambda: self._hasher.hash(_normalised(password)))

    async def matches(self, password: str, stored: str | None) -> bool:
        if stored is None:
            # A quick refusal would show that there is no such account.
            await self._run(lambda: self._hasher.hash(_normalised(password)))
            return False
        try:
            return await self._run(lambda: self._hasher.verify(stored, _normalised(password)))
        except VerifyMismatchError:
            return False

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise ApiError("unavailable", "too many people are signing in at once", retry_after=5)
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._waiting -= 1


def _normalised(password: str) -> str:
    """Normalises a password, because keyboards differ in how they compose the same characters."""
    return unicodedata.normalize("NFKC", password)
