"""Runs the `samedeal` command for a test, which types lines and reads what it prints.

A command runs as a task in the test's event loop, because starting Python costs far more than most
commands do. Each task sees its own standard streams, so several can run at once.
"""

import asyncio
import io
import os
import sys
import threading
from contextvars import ContextVar
from unittest.mock import patch

import click

from samedeal_client.cli import main
from tests.support.wire import waiting

_current = ContextVar("terminal")


class _Output(io.TextIOBase):
    """Sends text to the current task's terminal, or else to the stream that it replaced."""

    encoding, errors = "utf-8", "strict"

    def __init__(self, replaced):
        self._replaced = replaced

    def write(self, text):
        return _current.get(self._replaced).write(text)


class _Input:
    def __getattr__(self, name):
        return getattr(_current.get().stdin, name)


class Terminal:
    """A running `samedeal` whose input is a pipe."""

    def __init__(self, arguments, environment):
        self._name = " ".join(["samedeal", *arguments])
        reading, writing = os.pipe()
        self.stdin = os.fdopen(reading, encoding="utf-8")
        self._keys = os.fdopen(writing, "w", encoding="utf-8", buffering=1)
        self._printed, self._read_to = io.StringIO(), 0
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._run(arguments, dict(environment)))
        self.task.add_done_callback(lambda _: self._changed.set())

    @property
    def output(self):
        return self._printed.getvalue()

    def write(self, text):
        self._changed.set()
        return self._printed.write(text)

    def type(self, *lines):
        self._keys.write("".join(f"{line}\n" for line in lines))

    def end_input(self):
        self._keys.close()

    async def line_with(self, text):
        """Returns the next line that has `text` in it."""
        while True:
            for line in self.output[self._read_to :].splitlines(keepends=True):
                self._read_to += len(line)
                if text in line:
                    return line
            if self.task.done():
                self.task.result()
                raise AssertionError(f"`{self._name}` ended without {text!r}:\n{self.output}")
            await self._wait(f"print {text!r}")

    async def end(self, status=0):
        """Ends the input, and returns all that was printed."""
        self.end_input()
        while not self.task.done():
            await self._wait("end")
        assert self.task.result() == status, self.output
        return self.output

    async def _wait(self, goal):
        self._changed.clear()
        async with waiting(lambda: f"`{self._name}` to {goal}, after:\n{self.output}"):
            await self._changed.wait()

    async def _run(self, arguments, environment):
        _current.set(self)
        try:
            with patch.dict(os.environ, environment):
                command = main.main(arguments, "samedeal", standalone_mode=False, obj=lambda c: c)
            await command
        except click.ClickException as error:
            error.show()
            return error.exit_code
        return 0


class Account:
    """One person's account on a machine, with its stored guests."""

    def __init__(self, server, home, monkeypatch):
        self.home = home
        self.environment = {"SAMEDEAL_SERVER": server, "SAMEDEAL_HOME": str(home)}
        self._monkeypatch, self._terminals = monkeypatch, []
        for name in [name for name in os.environ if name.startswith("SAMEDEAL_")]:
            monkeypatch.delenv(name)

    async def open(self, *arguments):
        if not self._terminals:
            # This cannot be done in the fixture, since pytest sets the streams as a test begins.
            self._monkeypatch.setattr(sys, "stdin", _Input())
            self._monkeypatch.setattr(sys, "stdout", _Output(sys.stdout))
            self._monkeypatch.setattr(sys, "stderr", _Output(sys.stderr))
        self._terminals.append(Terminal(arguments, self.environment))
        return self._terminals[-1]

    async def run(self, *arguments, lines=(), status=0):
        terminal = await self.open(*arguments)
        terminal.type(*lines)
        return await terminal.end(status)

    async def start_process(self, *arguments):
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from samedeal_client.cli import main; main()", *arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=os.environ | {"PYTHONUTF8": "1"} | self.environment,
        )

    async def run_process(self, *arguments, lines=(), status=0):
        """Does what `run` does, in a process of its own."""
        process = await self.start_process(*arguments)
        output, _ = await process.communicate("".join(f"{line}\n" for line in lines).encode())
        assert process.returncode == status, output.decode()
        return output.decode()

    async def close(self):
        for terminal in self._terminals:
            terminal.end_input()
            terminal.task.cancel()
        await asyncio.gather(*(each.task for each in self._terminals), return_exceptions=True)
        # A pipe's descriptor must not be reused while a thread may still read it.
        for thread in threading.enumerate():
            if thread.name == "keyboard":
                thread.join()
        for terminal in self._terminals:
            terminal.stdin.close()
