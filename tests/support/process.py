"""`samedeal-server` as a process of its own, with the real clock."""

import asyncio
import os
import re
import sysconfig
import tempfile
from pathlib import Path

from tests.support.forking import ForkedCommand
from tests.support.wire import Wire, eventually, waiting

SCRIPTS = Path(sysconfig.get_path("scripts"))
TEST_SETTINGS = {
    "countdown": 0,
    "rate_limits": "off",
    "fair_play": "off",
    "pool_size": 1,
    "max_sockets": 3000,  # which any machine's file limit allows, so that nothing is logged
}


def environment(**settings):
    """This process's, with these as its only `SAMEDEAL_` variables."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL_")}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Otherwise each process compiles the server.
    return inherited | {f"SAMEDEAL_{name.upper()}": str(value) for name, value in settings.items()}


class Command:
    """One command line of `samedeal-server`, which may be started again and again.

    With `scripts` it is the program installed in that folder, which has the real solver. Without,
    it is a `ForkedCommand`, which can be limited to `max_files` open files.
    """

    def __init__(self, *arguments, scripts=None, max_files=None):
        self.process = None
        self._arguments = list(map(str, arguments))
        self._program = scripts and [scripts / "samedeal-server"]
        self._max_files = max_files
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self._log.touch()

    @property
    def output(self):
        """All that it has printed, in every run so far."""
        return self._log.read_text()

    async def run(self, **settings):
        variables, folder = environment(**settings), self._folder.name
        if not self._program:
            self.process = ForkedCommand(
                self._arguments, variables, folder, self._log, self._max_files
            )
            return
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self._program, *self._arguments, env=variables, cwd=folder, stdout=log, stderr=log
            )

    async def kill(self):
        """kill -9."""
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def terminate(self):
        self.process.terminate()
        return await self.exit_status()

    async def exit_status(self):
        async with waiting(lambda: f"the process to exit; it has printed {self.output}"):
            return await self.process.wait()

    async def discard(self):
        if self.process:
            await self.kill()
        self._folder.cleanup()


async def run_command(*arguments, scripts=None, **settings):
    """Runs `samedeal-server` to its end, and returns its exit status and all that it printed."""
    command = Command(*arguments, scripts=scripts)
    try:
        await command.run(**settings)
        return await command.exit_status(), command.output
    finally:
        await command.discard()


class ServerProcess(Command, Wire):
    def __init__(self, database_url, *, scripts=None, max_files=None, **settings):
        super().__init__("serve", scripts=scripts, max_files=max_files)
        self.settings = {"database": database_url, "port": 0, **TEST_SETTINGS, **settings}

    async def open(self):
        """Starts it, on the same port as before."""
        earlier = len(self.output)
        await self.run(**self.settings)

        def announced():
            assert self.process.returncode is None, self.output
            return re.search(r"is at (http://[\d.]+:(\d+))", self.output[earlier:])

        announcement = await eventually(announced, seen=lambda: self.output[earlier:])
        self.url, self.settings["port"] = announcement.groups()
        return self

    async def discard(self):
        await self.close_wire()
        await super().discard()
