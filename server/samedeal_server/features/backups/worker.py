"""The process that makes one backup, so that it shares no interpreter with the races.

It reads its job from its input, since other users can see a process's arguments, and writes the
backup's size or the reason for its failure. It gives up when its input ends, as it does however
the server ends.
"""

import os
import signal
import sys
from contextlib import suppress
from threading import Event, Thread

import msgspec

from samedeal_server.common.priority import lower_priority


def main() -> None:
    lower_priority()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # After Ctrl-C, the server ends this process.
    # These imports take most of a second, which should not be at the server's priority.
    from samedeal_server.db.database import StorageError
    from samedeal_server.features.backups.folder import add_backup
    from samedeal_server.features.backups.rules import BackupJob

    if not (line := sys.stdin.buffer.readline()):
        return
    job, is_orphan = msgspec.json.decode(line, type=BackupJob), Event()
    Thread(target=_wait_for_end_of_input, args=(is_orphan,), daemon=True).start()

    def stop_if_orphan(done: int, total: int) -> None:
        if is_orphan.is_set():
            sys.exit()

    answer: int | str
    try:
        answer = add_backup(job, stop_if_orphan)
    except (StorageError, OSError) as error:
        answer = str(error)
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), msgspec.json.encode(answer))


def _wait_for_end_of_input(ended: Event) -> None:
    os.read(sys.stdin.fileno(), 1)  # A buffered read would hold a lock that the exit needs.
    ended.set()


if __name__ == "__main__":
    main()
