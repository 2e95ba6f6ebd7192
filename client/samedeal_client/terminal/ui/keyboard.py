"""Reads standard input where there is no window: a game's lines, and answers to questions."""

import asyncio
import signal
import sys
import threading
from contextlib import suppress

import click

from samedeal_client.errors import ClientError


class Keyboard:
    """Reads a line at a time without blocking the race or the exit."""

    def __init__(self) -> None:
        # This opens a second file, because Python cannot exit while a thread reads `sys.stdin`.
        self._file = open(sys.stdin.fileno(), errors="replace", closefd=False)  # noqa: SIM115
        self._line: asyncio.Future[str] | None = None

    async def peek(self) -> str:
        """Returns the next line, or an empty string at the end of the input.

        The line stays until `take` is called, so a cancelled reader loses nothing.
        """
        if self._line is None:
            self._line = asyncio.get_running_loop().create_future()
            threading.Thread(
                target=self._read, args=[self._line], name="keyboard", daemon=True
            ).start()
        return await asyncio.shield(self._line)

    def take(self) -> None:
        self._line = None

    def _read(self, line: asyncio.Future[str]) -> None:
        with suppress(RuntimeError):  # The loop may have closed meanwhile.
            line.get_loop().call_soon_threadsafe(line.set_result, self._file.readline())


def ask(question: str, *, secret: bool = False, twice: bool = False) -> str:
    """Asks a question on a terminal, or reads the answer as the next line of a pipe."""
    if not sys.stdin.isatty():
        if answer := sys.stdin.readline().rstrip("\r\n"):
            return answer
        raise ClientError(f"the input has no line for {question.lower()!r}")
    # The event loop's handler would leave Ctrl-C waiting until the question is answered.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return str(click.prompt(question, hide_input=secret, confirmation_prompt=twice, err=True))
    finally:
        signal.signal(signal.SIGINT, handler)
