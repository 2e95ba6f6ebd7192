"""`samedeal-server serve` as a process of its own, with the real clock and solver."""

import asyncio
import os
import re
import sysconfig
import tempfile
from pathlib import Path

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


async def run_command(*arguments, **settings):
    """Runs `samedeal-server` to its end, and returns its exit status and all that it printed."""
    process = await asyncio.create_subprocess_exec(
        SCRIPTS / "samedeal-server",
        *map(str, arguments),
        env=environment(**settings),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


class ServerProcess(Wire):
    def __init__(self, database_url, *, scripts=SCRIPTS, max_files=None, **settings):
        self.settings = {"database": database_url, "port": 0, **TEST_SETTINGS, **settings}
        self.process = None
        self._command = [scripts / "samedeal-server", "serve"]
        if max_files:
            self._command[:0] = ["sh", "-c", f'ulimit -n {max_files} && exec "$@"', "sh"]
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")

    @property
    def output(self):
        """Of every run so far."""
        return self._log.read_text()

    async def open(self):
        """Starts it, on the same port as before."""
        with self._log.open("a") as log:
            earlier = len(self.output)
            self.process = await asyncio.create_subprocess_exec(
                *self._command,
                env=environment(**self.settings),
                cwd=self._folder.name,
                stdout=log,
                stderr=log,
            )

        def announced():
            assert self.process.returncode is None, self.output
            return re.search(r"is at (http://[\d.]+:(\d+))", self.output[earlier:])

        announcement = await eventually(announced, seen=lambda: self.output[earlier:])
        self.url, self.settings["port"] = announcement.groups()
        return self

    async def kill(self):
        """kill -9."""
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def terminate(self):
        self.process.terminate()
        return await self.exit_status()

    async def exit_status(self):
        async with waiting(lambda: f"the server to exit; it has printed {self.output}"):
            return await self.process.wait()

    async def discard(self):
        await self.close_wire()
        if self.process:
            await self.kill()
        self._folder.cleanup()
