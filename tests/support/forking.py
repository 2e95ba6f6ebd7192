"""Runs `samedeal-server` in a fork of a process that has imported it, which saves a second."""

import asyncio
import multiprocessing
import os
import resource
import time

from samedeal_server.cli import serve
from samedeal_server.cli.main import main
from tests.support.lines import KnownDeals

# A fork runs pytest's script again, and the server imports the others only once it needs them.
_PRELOADED = [__name__, "pytest", "psycopg", "sqlalchemy.dialects.postgresql", "uvloop"]


class ForkedCommand:
    """Has the methods of asyncio's `Process`. Its pool is filled with known deals."""

    def __init__(self, arguments, environment, folder, log, max_files):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
        self._process = context.Process(
            target=_run, args=(arguments, environment, folder, log, max_files)
        )
        self._process.start()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    async def wait(self):
        while self.returncode is None:
            await asyncio.sleep(0.005)
        return self.returncode


def _run(arguments, environment, folder, log, max_files):
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    if max_files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    serve.SolverProcess = KnownDeals
    main(arguments, "samedeal-server")
