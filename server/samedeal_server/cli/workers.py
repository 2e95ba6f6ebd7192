"""Runs `serve --workers N`: that many nodes of a cluster on one port, under one parent process.

Linux spreads a port's connections over the processes that listen on it. A worker gets its settings
as a line on its standard input, and stops when that closes, so none outlives a killed parent. It
writes an empty line once it listens, and a line that says why if it has to give up.
"""

import asyncio
import logging
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Final, NoReturn

import msgspec
from msgspec.structs import replace

from samedeal_server.db.database import parse_url
from samedeal_server.settings import BadSetting, Settings
from samedeal_server.web.server import free_port

logger = logging.getLogger(__name__)

_COMMAND: Final = (sys.executable, "-P", "-m", "samedeal_server.cli.worker")
_REPLACE_AFTER: Final = 1.0
_KILL_AFTER: Final = 4.7


async def supervise(settings: Settings, on_listening: Callable[[int], None]) -> None:
    """Keeps the workers running until SIGTERM or Ctrl-C, or until one fails at its first start."""
    _check(settings)
    settings = replace(settings, port=await free_port(settings.host, settings.port))
    stop, listening = asyncio.Event(), asyncio.Barrier(settings.workers + 1)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async def announce() -> None:
        await listening.wait()
        on_listening(settings.port)

    async with asyncio.TaskGroup() as group:
        tasks: list[asyncio.Task[None]] = [group.create_task(announce())]
        for index in range(settings.workers):
            metrics_port = settings.metrics_port and settings.metrics_port + index
            own = replace(settings, metrics_port=metrics_port)
            tasks.append(group.create_task(_keep_running(own, listening)))
        await stop.wait()
        for task in tasks:
            task.cancel()


def _check(settings: Settings) -> None:
    if sys.platform != "linux":
        raise BadSetting(
            "only on Linux can workers share a port; here, run several servers with "
            "SAMEDEAL_REDIS, each on its own port, behind a proxy"
        )
    if settings.redis is None or parse_url(settings.database).drivername == "sqlite":
        raise BadSetting(
            "workers are the nodes of a cluster, so they need SAMEDEAL_REDIS and a PostgreSQL "
            "database"
        )
    if first := settings.metrics_port:
        last = first + settings.workers - 1
        if last > 65535 or first <= settings.port <= last:
            raise BadSetting(
                f"the workers' metrics would take ports {first} to {last}; "
                "choose another SAMEDEAL_METRICS_PORT"
            )


async def _keep_running(settings: Settings, listening: asyncio.Barrier) -> NoReturn:
    is_first = True
    while True:
        # It gets a process group of its own, so that Ctrl-C reaches only the parent.
        worker = await asyncio.create_subprocess_exec(
            *_COMMAND, stdin=PIPE, stdout=PIPE, process_group=0
        )
        try:
            failure = await _start(worker, settings)
            if is_first:
                if failure:
                    raise BadSetting(failure)
                is_first = False
                await listening.wait()
            failure = failure or await _next_line(worker)
        finally:
            await _stop(worker)
        logger.warning("replacing the worker with process id %d: %s", worker.pid, failure)
        await asyncio.sleep(_REPLACE_AFTER)


async def _start(worker: Process, settings: Settings) -> str:
    """Sends a worker its settings. Returns why it could not start, or "" once it listens."""
    assert worker.stdin is not None
    worker.stdin.write(msgspec.json.encode(settings) + b"\n")
    return await _next_line(worker)


async def _next_line(worker: Process) -> str:
    assert worker.stdout is not None
    if line := await worker.stdout.readline():
        return line.decode().strip()
    return f"a worker ended with status {await worker.wait()}"


async def _stop(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.terminate()
        try:
            await asyncio.wait_for(worker.wait(), _KILL_AFTER)
        except TimeoutError:
            worker.kill()
            await worker.wait()
