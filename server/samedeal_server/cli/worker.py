"""The entry point of one worker process. `workers.py` describes how it talks to its parent."""

import os
import signal
import sys
from contextlib import suppress
from threading import Thread

import msgspec

from samedeal_server.cli.logs import start_logging
from samedeal_server.cli.serve import run_node
from samedeal_server.db.database import StorageError
from samedeal_server.settings import BadSetting, Settings


def main() -> None:
    line = sys.stdin.buffer.readline()
    if not line:
        return
    settings = msgspec.json.decode(line, type=Settings)
    start_logging(settings)
    Thread(target=_stop_with_parent, daemon=True).start()
    try:
        run_node(settings, lambda _: _tell_parent(""))
    except* (BadSetting, StorageError, OSError) as failures:
        _tell_parent(str(failures.exceptions[0]))


def _tell_parent(line: str) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), f"{line}\n".encode())


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # A buffered read would hold a lock that the exit needs.
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
